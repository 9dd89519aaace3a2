"""The HTTP API and the console. They need the "server" extra."""

"""Reading a user's files."""

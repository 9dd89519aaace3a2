"""Every patch and private import of another library that the registry needs, each with its check."""

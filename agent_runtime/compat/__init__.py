"""Every patch and private import of another library, each with its check."""

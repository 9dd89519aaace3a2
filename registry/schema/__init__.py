"""A tool's arguments and results: their schemas, limits and text."""

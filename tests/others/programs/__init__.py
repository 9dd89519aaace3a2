"""Ordinary uses of other people's libraries, each with the one line. They run in .venv/others, not under pytest."""

"""Runs, agents and comparisons as HTML and as text, made from their public attributes alone."""

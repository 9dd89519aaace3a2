"""One call of a tool: running its handler, and judging how it ended."""

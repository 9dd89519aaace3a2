"""Tool classes: what a dict's `class` key can name."""

"""The tool journal: what happens to each call inside a run."""

"""`agent-runtime demo`."""

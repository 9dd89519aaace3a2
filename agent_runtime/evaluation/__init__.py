"""`evaluate`: giving recorded runs to other code, and saying what it would have done differently."""

"""What the checkpointers take from other libraries' private side."""

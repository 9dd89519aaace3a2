"""A thread's checkpoints, as LangGraph needs them."""

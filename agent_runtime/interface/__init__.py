"""LangGraph's own interface on a run: what `durable` is made of."""

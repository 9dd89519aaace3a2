"""A LangGraph project, as its `langgraph.json` describes it."""

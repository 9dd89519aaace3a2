"""The classic routes of LangGraph's server API, translated onto runs, labels, schedules and the store."""

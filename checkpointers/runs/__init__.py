"""A thread's run: its lease, its calls, its events and what it asks of people."""

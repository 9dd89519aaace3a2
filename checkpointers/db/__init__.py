"""Connections, transactions and tables, on SQLite and on Postgres."""

"""Workers on one Postgres: under faults, and at speed."""

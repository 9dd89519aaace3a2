"""Running a graph under a lease, and stopping it."""

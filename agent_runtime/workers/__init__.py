"""Processes that take queued and crashed runs, and carry them on."""

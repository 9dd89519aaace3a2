"""Processes that take queued, crashed and due runs, and carry them on."""

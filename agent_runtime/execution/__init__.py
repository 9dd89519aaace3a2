"""Driving a graph under a lease: starting, passing over it, stopping, and runs inside runs."""

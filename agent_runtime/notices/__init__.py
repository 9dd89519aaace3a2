"""Telling the outside world that a run needs a person, has failed or is completed."""

"""Speed and size of our saver and agent beside the official savers. See docs/measurements.md."""

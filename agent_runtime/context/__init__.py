"""What all the parts of one run share."""

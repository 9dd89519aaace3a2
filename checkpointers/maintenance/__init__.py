"""Work on whole threads: forking, pruning and importing."""

"""How light the core is: many runs at once, short runs, long threads and many decisions."""

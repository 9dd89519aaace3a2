"""From dicts and files to checked definitions."""

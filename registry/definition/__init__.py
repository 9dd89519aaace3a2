"""A checked tool, and the parts that it is made from."""

"""The stored forms of values that msgpack cannot say. `table.py` lists them."""

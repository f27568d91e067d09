"""`agent-memory.json`: `schema.py` declares the settings, and `load.py` reads and checks them."""

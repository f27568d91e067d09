"""The SQLite cache of what the files say. Deleting it loses nothing."""

"""The search index: an SQLite cache of the stored files. Deleting it loses nothing."""

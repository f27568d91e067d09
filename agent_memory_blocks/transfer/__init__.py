"""Import memories from other tools, and export and restore our own archives."""

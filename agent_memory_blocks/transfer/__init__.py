"""Memories from other tools, and our own archives. One module reads each format."""

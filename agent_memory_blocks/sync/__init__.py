"""Sync between machines, through any git remote."""

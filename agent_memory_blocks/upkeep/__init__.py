"""Checks, reports and clean-ups of what is stored: `lint`, `stale`, `digest`, `purge` and `sleep`."""

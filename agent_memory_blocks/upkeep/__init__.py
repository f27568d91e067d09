"""Checks and repairs that people run."""

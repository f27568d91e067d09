"""Paths, files and text: what every other layer stands on. Standard library only."""

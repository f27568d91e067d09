"""Paths, files and text helpers that every other layer uses. Only the standard library is imported here."""

"""Recognize secrets, so that they are never stored."""

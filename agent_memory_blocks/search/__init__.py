"""Ranking by words and by meaning, over an index that follows the files."""

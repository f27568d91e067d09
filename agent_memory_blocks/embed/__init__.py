"""Text to vectors, with one module for each back end."""

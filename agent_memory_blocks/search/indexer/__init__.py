"""Read the stored files into the search index, and keep it up to date."""

"""Search by keywords and by meaning, over an index that is kept up to date with the stored files."""

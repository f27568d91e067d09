"""The kinds of memory that can be searched, with one module for each."""

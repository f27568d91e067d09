"""Turn text into vectors. There is one module for each back end."""

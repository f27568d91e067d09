"""The tools, commands and blocks over the Model Context Protocol."""

"""Parse and edit the markdown files that hold memory."""

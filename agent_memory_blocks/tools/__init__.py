"""Each tool declared once. Every surface and the reference page derive from these declarations."""

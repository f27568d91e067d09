"""The Python child of the OpenCode plugin."""

"""What `agent-memory hook <host>` does for each event, whichever host sent it."""

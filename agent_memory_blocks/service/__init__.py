"""Reach memory in this process, or on the server that `AGENT_MEMORY_URL` names."""

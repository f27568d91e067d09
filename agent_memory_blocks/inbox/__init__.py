"""Lessons from what users say to agents, which wait for review before they become memory."""

"""Captured agent sessions: redacting their events, appending them to a log, and reading a log back as turns."""

"""What happens in agent sessions: one kind of event, an append-only log for each session, and its turns."""

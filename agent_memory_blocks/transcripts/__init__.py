"""Read the conversations that hosts and other tools have kept on disk."""

"""The hub: a server for the team memory of an organisation. All its state is in PostgreSQL."""

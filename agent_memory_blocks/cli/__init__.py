"""The `agent-memory` command: parse, call, print."""

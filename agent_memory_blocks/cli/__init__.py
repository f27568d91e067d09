"""The `agent-memory` command. Each subcommand parses its arguments, calls the library and prints the result."""

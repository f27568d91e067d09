"""The long-running processes: the MCP server, the OpenCode bridge and the HTTP server."""

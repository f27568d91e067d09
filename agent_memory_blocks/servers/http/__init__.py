"""`agent-memory serve`: the tools, hook events and MCP over HTTP, and the viewer."""

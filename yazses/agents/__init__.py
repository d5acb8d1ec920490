"""What coding agents can ask for: spoken questions, and the MCP tools."""

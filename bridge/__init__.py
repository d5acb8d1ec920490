"""The MCP process, installed as `yazses.bridge`. It relays; the daemon decides everything."""

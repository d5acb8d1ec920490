"""The coding agents that YazSes connects to: their settings files, and their hooks."""

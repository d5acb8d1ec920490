"""A spoken conversation with coding agents: what their hooks report, and what the user says back."""

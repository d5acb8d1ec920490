"""A spoken conversation with coding agents: what they report, and what the user says back."""

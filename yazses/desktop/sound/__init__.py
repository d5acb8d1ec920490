"""Recording and playing through the system that owns the sound cards."""

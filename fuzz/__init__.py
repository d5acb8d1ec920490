"""Coverage-guided fuzzing. `python -m fuzz --help` says how to run it."""

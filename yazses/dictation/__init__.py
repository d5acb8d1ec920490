"""A hold from its press to its keystrokes. `pipeline` shows the whole way."""

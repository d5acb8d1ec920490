"""The Whisper engine. `session` paces it, and `fast` and `stock` decode with the same weights."""

"""Take a hold from the key press to the typed words. Start with `pipeline`."""

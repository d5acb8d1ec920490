"""Sound as recognition needs it: one format, scored for voice, and cut into phrases."""

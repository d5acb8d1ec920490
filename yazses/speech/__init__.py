"""Sound in, words out: models, voice detection, decoding and media files."""

"""What a file needs beyond a dictation: any language, and no speech lost in silence."""

"""A seam is where two phrases meet. `decoding` hears across it, and `joining` mends the text."""

"""Which models there are, and how they are downloaded and kept."""

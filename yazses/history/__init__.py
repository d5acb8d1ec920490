"""Past dictations: the latest in memory, and on the disk if `history.days` is set."""

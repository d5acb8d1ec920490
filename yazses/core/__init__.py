"""Pure logic: no I/O and no clock. Times and ids arrive as arguments."""

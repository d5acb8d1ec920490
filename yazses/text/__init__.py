"""What heard words become: cleaned-up text, or commands. Nothing here does I/O."""

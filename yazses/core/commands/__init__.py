"""From heard words to actions: the grammar, the formatters, and the guard on Enter."""

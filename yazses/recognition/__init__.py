"""Speech to text. `loop` gives each phrase of a recording to an `engine`."""

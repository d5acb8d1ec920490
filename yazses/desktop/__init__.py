"""The microphone, the speaker and the keyboard, whatever the operating system."""

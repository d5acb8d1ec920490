"""What Linux and macOS do alike. Other code reaches it through `yazses.system`."""

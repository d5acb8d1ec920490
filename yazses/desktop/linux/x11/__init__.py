"""The hotkey and the keyboard on X11."""

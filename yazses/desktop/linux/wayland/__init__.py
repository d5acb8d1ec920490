"""Typing, focus and the clipboard on Wayland, through the protocols that wlroots began."""

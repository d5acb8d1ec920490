"""The hotkey and typing through the XDG desktop portal, as on GNOME and KDE."""

"""The overlay: a small GTK window, in a process of its own, that follows the daemon's status.

GTK's Python binding has no wheels, so the process runs on the distribution's Python. Every module
here therefore uses only the standard library and GTK, and suits Python 3.9. The daemon's side is
`overlay_process.py`.
"""

NO_TOOLKIT, UNSUITABLE = 3, 4
"""The process exits with these if GTK is missing, or if it could take the focus on this display."""

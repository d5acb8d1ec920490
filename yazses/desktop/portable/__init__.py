"""What Windows and macOS share. None of it is particular to either, so tests run it on Linux too.

Other code reaches it through `yazses.system`.
"""

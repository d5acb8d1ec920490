"""Everything that is particular to macOS. Other code reaches it through `yazses.system`.

None of it has been run on a Mac.
"""

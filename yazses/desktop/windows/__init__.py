"""Everything that is particular to Windows. Other code reaches it through `yazses.system`."""

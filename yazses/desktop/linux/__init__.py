"""Everything that is particular to Linux. Other code reaches it through `yazses.system`."""

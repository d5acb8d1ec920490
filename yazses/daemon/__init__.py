"""The long-lived process: it wires logic, speech and desktop together behind a socket."""

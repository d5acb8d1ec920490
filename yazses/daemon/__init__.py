"""The long-lived process. It only builds the parts, and serves them on the socket."""

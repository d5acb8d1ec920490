"""tmux, as a back end of its own and as what a terminal may be running."""

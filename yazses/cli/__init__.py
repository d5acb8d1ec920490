"""The `yazses` command. Heavy modules are imported inside the verbs that need them."""

"""The checks that `yazses doctor` runs, and the report that `yazses report` prints."""

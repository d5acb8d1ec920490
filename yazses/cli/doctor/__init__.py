"""What `yazses doctor` tries and advises, and what `yazses report` may tell."""

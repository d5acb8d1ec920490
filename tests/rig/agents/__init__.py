"""Real coding agents in real terminals, which talk to a scripted model and to nothing else."""

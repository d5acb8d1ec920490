"""NVIDIA's Parakeet TDT, the default engine. `session` is the place to start reading."""

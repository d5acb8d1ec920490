"""Proof that the threat model's tests notice when a guard is gone."""

"""Moved."""

from yazses.changes import Changes

__all__ = ["Changes"]

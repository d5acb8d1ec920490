"""Offline hold-to-talk dictation. Only `yazses.client` is offered to other programs."""

__version__ = "0.1.0"

"""Spoken phrases as data, installed as `yazses.grammars`."""

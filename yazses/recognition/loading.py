"""Load the engine that a model's format names."""

import pkgutil

from yazses import system
from yazses.config.schema import Stt
from yazses.models import library
from yazses.recognition.engine import Engine

MOST_THREADS = 4
"""Decoding is limited by memory speed, and gains little from more threads."""


def load_engine(settings: Stt, *, live: bool = True) -> Engine:
    folder = library.ensure(settings.model)
    stored_as = library.format_of(folder)
    threads = threads_for(settings, stored_as.spare_cores if live else 0)
    engine: Engine = pkgutil.resolve_name(stored_as.load)(folder, settings, threads)
    return engine


def threads_for(settings: Stt, spare_cores: int) -> int:
    return settings.threads or max(1, min(MOST_THREADS, system.process.cores() - spare_cores))

"""Load the engine that a model's format names."""

import pkgutil

from yazses import system
from yazses.config.schema import Stt
from yazses.models import library
from yazses.recognition.engine import Engine

MOST_THREADS = 4
"""A step of a decoder is bound by memory, and gains nothing from more."""


def load_engine(settings: Stt, *, spare_cores: int = 1) -> Engine:
    """Threads wait for each other, so one that shares its core with a compiler holds up all."""
    threads = settings.threads or max(1, min(MOST_THREADS, system.process.cores() - spare_cores))
    folder = library.ensure(settings.model)
    engine: Engine = pkgutil.resolve_name(library.format_of(folder).load)(folder, settings, threads)
    return engine

"""Load the engine that a model's format names."""

import pkgutil

from yazses import system
from yazses.config.schema import Stt
from yazses.models import library
from yazses.recognition.engine import Engine

MOST_THREADS = 4
"""A decoder's step is limited by memory speed, and gains nothing from more threads."""


def load_engine(settings: Stt, *, spare_cores: int = 1) -> Engine:
    """A core is left spare, as one thread that shares its core would hold up all the others."""
    threads = settings.threads or max(1, min(MOST_THREADS, system.process.cores() - spare_cores))
    folder = library.ensure(settings.model)
    engine: Engine = pkgutil.resolve_name(library.format_of(folder).load)(folder, settings, threads)
    return engine

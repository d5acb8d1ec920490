"""Choose the model for files, when `stt.model` leaves that to us."""

from yazses import paths, system
from yazses.config.schema import Stt
from yazses.models import library
from yazses.models.catalogue import AUTO, BEST, LEAST_MEMORY_FOR_BEST, STARTER


def model_for_files(stt: Stt) -> str:
    """Unlike a dictation, a file may be in any language, and nothing has to keep up with it."""
    if stt.model != AUTO:
        return stt.model
    fits = stt.device != "cuda" and system.memory.total_bytes() >= LEAST_MEMORY_FOR_BEST
    return BEST if fits and library.has_weights(paths.models_dir() / BEST) else STARTER

"""Load a model on the best device that works, and prove it with a first decode."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

import ctranslate2
import numpy as np

from yazses.config.schema import Stt
from yazses.core.faults import Fault, YazsesError
from yazses.speech import models
from yazses.speech.audio import RATE
from yazses.speech.recognizer import Hint, Interrupt, Recognizer
from yazses.speech.whisper.fast import FastWhisper
from yazses.speech.whisper.stock import StockWhisper

log = logging.getLogger(__name__)

MOST_THREADS = 4
"""A step of the decoder is bound by memory, and gains nothing from more."""


def load_recognizer(settings: Stt, *, spare_cores: int = 1) -> Recognizer:
    """Threads wait for each other, so one that shares its core with a compiler holds up all."""
    cores = len(os.sched_getaffinity(0))
    threads = settings.threads or max(1, min(MOST_THREADS, cores - spare_cores))
    folder = models.ensure(settings.model)
    if settings.device == "cuda" or (settings.device == "auto" and _has_gpu()):
        try:
            return _warmed(lambda: StockWhisper(folder, "cuda"), settings, "CUDA")
        except (RuntimeError, ValueError) as error:  # Often only the first decode finds out.
            log.warning("CUDA does not work (%s); using the CPU", error)
    return _on_cpu(folder, settings, threads)


def _on_cpu(folder: Path, settings: Stt, threads: int) -> Recognizer:
    try:
        return _warmed(lambda: FastWhisper(folder, threads), settings, "the CPU")
    except YazsesError:
        raise
    except Exception as error:  # A damaged file can fail in any of four libraries.
        raise YazsesError(Fault.BAD_MODEL, f"{folder}: {error}.") from error


def _has_gpu() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


def _warmed(load: Callable[[], Recognizer], settings: Stt, device: str) -> Recognizer:
    recognizer = load()
    recognizer.read(np.zeros(RATE, np.float32), Hint(language=settings.language), Interrupt())
    log.info("model %s is ready on %s", settings.model, device)
    return recognizer

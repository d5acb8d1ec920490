"""Load Whisper on the best device that works, and prove it with a first decode."""

import logging
from functools import cache
from pathlib import Path

import ctranslate2
import numpy as np

from yazses.audio.recording import Speech
from yazses.audio.samples import RATE
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.models.catalogue import STARTER
from yazses.recognition.engine import Cancel, Context
from yazses.recognition.whisper.decoder import Decoder
from yazses.recognition.whisper.fast import FastWhisper
from yazses.recognition.whisper.session import Whisper
from yazses.recognition.whisper.stock import StockWhisper

log = logging.getLogger(__name__)


def load(folder: Path, settings: Stt, threads: int) -> Whisper:
    if _tries_cuda(settings) and (engine := _on_cuda(folder, settings)):
        return engine
    try:
        return _warmed(FastWhisper(folder, threads), settings, "the CPU")
    except YazsesError:
        raise
    except Exception as error:  # A damaged file can fail in any of four libraries.
        raise YazsesError(Fault.BAD_MODEL, f"{folder}: {error}.") from error


@cache
def cuda_works(settings: Stt) -> bool:
    """Many machines have a graphics card but lack its libraries."""
    return _tries_cuda(settings) and bool(_on_cuda(library.ensure(STARTER), settings))


def _tries_cuda(settings: Stt) -> bool:
    is_found = settings.device == "auto" and ctranslate2.get_cuda_device_count() > 0
    return settings.device == "cuda" or is_found


def _on_cuda(folder: Path, settings: Stt) -> Whisper | None:
    try:
        return _warmed(StockWhisper(folder, "cuda"), settings, "CUDA")
    except (OSError, RuntimeError, ValueError) as error:  # Often only a decode shows it.
        log.warning("CUDA does not work (%s); using the CPU", error)
        return None


def _warmed(decoder: Decoder, settings: Stt, device: str) -> Whisper:
    engine = Whisper(decoder)
    engine.open(Context(settings.language)).finish(Speech(np.zeros(RATE, np.float32)), Cancel())
    log.info("model %s is ready on %s", settings.model, device)
    return engine

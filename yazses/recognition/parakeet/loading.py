"""Load Parakeet, and prove it with a first decode."""

import logging
from pathlib import Path

import numpy as np

from yazses.audio.recording import Speech
from yazses.audio.samples import RATE
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.recognition.engine import Cancel, Context
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.network import Network
from yazses.recognition.parakeet.session import Parakeet

log = logging.getLogger(__name__)


def load(folder: Path, settings: Stt, threads: int) -> Parakeet:
    try:
        engine = Parakeet(Network(folder, threads), Lexicon(folder))
    except Exception as error:  # A damaged file can fail in any of three libraries.
        raise YazsesError(Fault.BAD_MODEL, f"{folder}: {error}.") from error
    session = engine.open(Context(settings.language))
    session.finish(Speech(np.zeros(RATE // 2, np.float32)), Cancel())
    log.info("model %s is ready on the CPU", settings.model)
    return engine

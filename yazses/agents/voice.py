"""Text to speech with Kokoro. It is an extra, because its phonemizer is under the GPL."""

import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from yazses.audio.samples import Samples
from yazses.characters import has_words
from yazses.config.schema import Tts
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.models.catalogue import KOKORO

RATE = 24_000
STYLE_SIZE = 256
ACCENTS = {
    "a": "en-us", "b": "en-gb", "e": "es", "f": "fr-fr", "h": "hi", "i": "it", "j": "ja",
    "p": "pt-br", "z": "cmn",
}  # fmt: skip
"""The first letter of a voice's name gives its accent."""

_SENTENCE = re.compile(
    r".{0,160}?(?:[.!?:;](?:\s|$)|[。！？]|$)|.{1,160}(?:,\s)|.{1,160}\s|.{160}", re.DOTALL
)
"""A long sentence is broken at a comma or a space, so that its sound can start sooner."""
_PAUSE = np.zeros(RATE // 6, np.float32)


class Voice:
    def __init__(self, settings: Tts) -> None:
        model, styles = voice_files(settings)

        from yazses.agents.kokoro import Kokoro  # This needs the `voice` extra.

        self._kokoro = Kokoro(model, styles, ACCENTS[settings.voice[0]])

    def speak(self, text: str) -> Iterator[Samples]:
        """Yield sound at `RATE` a sentence at a time, so that the first can play early."""
        for sentence in _SENTENCE.findall(text):
            if has_words(sentence):
                yield np.concatenate([self._kokoro.say(sentence), _PAUSE])


def is_installed() -> bool:
    return bool(importlib.util.find_spec("phonemizer"))


def voice_files(settings: Tts) -> tuple[Path, Samples]:
    """Kokoro's model and the chosen voice, fetched on first use."""
    if not is_installed():
        raise YazsesError(Fault.NO_VOICE_EXTRA)
    if settings.voices_path:
        file = Path(settings.voices_path).expanduser() / f"{settings.voice}.bin"
    else:
        file = library.download(f"{KOKORO}-{settings.voice}") / f"{settings.voice}.bin"
    style = read_style(file)
    return library.download(KOKORO) / "model.onnx", style


def read_style(file: Path) -> Samples:
    try:
        style = np.fromfile(file, np.float32).reshape(-1, 1, STYLE_SIZE)
        if not len(style):
            raise ValueError("the file is empty")
    except (OSError, ValueError) as error:
        raise YazsesError(Fault.NO_VOICE_FILE, f"{file}: {error}.") from error
    return style

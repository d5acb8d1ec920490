"""The CPU recogniser: a phrase is read whole, and in parts if that goes wrong."""

import json
from functools import partial
from pathlib import Path

from faster_whisper.feature_extractor import FeatureExtractor

from yazses.core.evidence import Reading
from yazses.speech.audio import RATE, Audio
from yazses.speech.recognizer import Hint, Interrupt
from yazses.speech.whisper import parts
from yazses.speech.whisper.lexicon import Lexicon
from yazses.speech.whisper.network import Network
from yazses.speech.whisper.passes import LONG_ENOUGH_TO_PART, Model, Passes
from yazses.speech.whisper.search import Search
from yazses.speech.whisper.weights import Weights

GAINED_CHARACTERS = 8
"""What a reading in parts has to add, to be worth its cut."""


class FastWhisper:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        weights = Weights(folder / "model.bin")
        network = Network(weights, _alignment_heads(folder, weights), threads)
        features = FeatureExtractor(weights.floats("encoder/conv1/weight").shape[1])
        self.model = Model(network, features, lexicon := Lexicon(folder), Search(lexicon.marks))

    def read(self, audio: Audio, hint: Hint, interrupt: Interrupt) -> Reading:
        read = partial(self.read, interrupt=interrupt)
        if isinstance(it := hint.memory, parts.Parted) and it.cut < len(audio) - RATE // 2:
            return parts.gone_on(read, audio, hint, it)
        whole, lost_at = self._read_whole(audio, hint, interrupt)
        again = parts.in_parts(read, audio, hint, lost_at) if lost_at else None
        if again and (not whole or len(again.text) > len(whole.text) + GAINED_CHARACTERS):
            return again
        assert whole  # A phrase is given up only if it has room for a cut.
        return whole

    def _read_whole(
        self, audio: Audio, hint: Hint, interrupt: Interrupt
    ) -> tuple[Reading | None, parts.Span | None]:
        """The reading unless it looped, and where to cut. Its scratch is gone before the parts'."""
        passes = Passes(self.model, audio, hint, interrupt)
        first = passes.plain()
        if not first.ended and len(audio) > LONG_ENOUGH_TO_PART:
            return None, (len(audio) // 5, len(audio) * 4 // 5)
        return passes.reading(first), parts.unheard(passes.looks, hint.voice)


def _alignment_heads(folder: Path, weights: Weights) -> list[tuple[int, int]]:
    """The layers and heads whose attention follows the speech. If none is named, the upper half."""
    file = folder / "config.json"
    named = json.loads(file.read_bytes()).get("alignment_heads") if file.exists() else None
    layers, heads = len(weights.layers("decoder")), weights.integer("encoder/num_heads")
    return named or [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]

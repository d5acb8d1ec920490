"""The decoder for the CPU: a phrase is decoded whole, and in parts if that goes wrong."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from faster_whisper.feature_extractor import FeatureExtractor

from yazses.audio.samples import RATE, Samples
from yazses.recognition.engine import Cancel
from yazses.recognition.whisper import parts
from yazses.recognition.whisper.decoder import Hypothesis, Options
from yazses.recognition.whisper.lexicon import Lexicon
from yazses.recognition.whisper.network import Decoding, Network
from yazses.recognition.whisper.passes import LONG_ENOUGH_TO_PART, Model, Passes, language_chances
from yazses.recognition.whisper.search import Search
from yazses.recognition.whisper.weights import Weights
from yazses.recognition.whisper.window import window

GAINED_CHARACTERS = 8
"""A decode in parts is preferred only if its text is longer by this much."""


class FastWhisper:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        weights = Weights(folder / "model.bin")
        network = Network(weights, _alignment_heads(folder, weights), threads)
        features = FeatureExtractor(weights.floats("encoder/conv1/weight").shape[1])
        self.model = Model(network, features, lexicon := Lexicon(folder), Search(lexicon.marks))
        self.languages: Sequence[str] = list(lexicon.languages) or ["en"]

    def decode(self, audio: Samples, options: Options, cancel: Cancel) -> Hypothesis:
        decode = partial(self.decode, cancel=cancel)
        if isinstance(it := options.memory, parts.Parted) and it.cut < len(audio) - RATE // 2:
            return parts.gone_on(decode, audio, options, it)
        whole, lost_at = self._decode_whole(audio, options, cancel)
        again = parts.in_parts(decode, audio, options, lost_at) if lost_at else None
        if again and (not whole or len(again.text) > len(whole.text) + GAINED_CHARACTERS):
            return again
        assert whole  # A phrase is given up only if it has room for a cut.
        return whole

    def identify(self, audio: Samples) -> dict[str, float]:
        fitted = window(audio, self.model.features, fitted=True)
        return language_chances(Decoding(self.model.network, fitted, Cancel()), self.model.lexicon)

    def _decode_whole(
        self, audio: Samples, options: Options, cancel: Cancel
    ) -> tuple[Hypothesis | None, parts.Span | None]:
        """Return the hypothesis, unless it looped, and where to cut. Returning frees the cache."""
        passes = Passes(self.model, audio, options, cancel)
        first = passes.plain()
        if not first.ended and len(audio) > LONG_ENOUGH_TO_PART:
            return None, (len(audio) // 5, len(audio) * 4 // 5)
        return passes.hypothesis(first), parts.unheard(passes.looks, options.voice)


def _alignment_heads(folder: Path, weights: Weights) -> list[tuple[int, int]]:
    """Return the heads whose attention follows the speech. By default, the upper layers' all do."""
    file = folder / "config.json"
    named = json.loads(file.read_bytes()).get("alignment_heads") if file.exists() else None
    layers, heads = len(weights.layers("decoder")), weights.integer("encoder/num_heads")
    return named or [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]

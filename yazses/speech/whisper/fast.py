"""The CPU recogniser: a fitted window first, and the full one when that result looks wrong."""

import logging
from pathlib import Path
from typing import get_args

import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from yazses.config.schema import Language
from yazses.core.evidence import Reading
from yazses.core.faults import Fault, YazsesError
from yazses.core.repetition import loop_start
from yazses.speech.audio import RATE, Audio
from yazses.speech.recognizer import Hint, Interrupt
from yazses.speech.whisper.network import Decoding, Network
from yazses.speech.whisper.search import RESUMED_DRAFT, Found, Search
from yazses.speech.whisper.weights import Weights
from yazses.speech.whisper.window import window

log = logging.getLogger(__name__)

DECODER_POSITIONS = 448
CONTEXT_TOKENS = 32
LIKELY_TOKENS = 96
DOUBTFUL = -0.5
LOOPED = -5.0
SUSPECT_REPEAT = 4
"""Repeated tokens that send a fitted reading to the full window. People do repeat words."""
CERTAIN_REPEAT = 24
SUSPECT_NO_SPEECH = 0.7
MOST_TOKENS_PER_S = 25
"""Twice what fast speech needs, even in scripts that are spelt byte by byte."""


class FastWhisper:
    def __init__(self, folder: Path) -> None:
        weights = Weights(folder / "model.bin")
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._network = Network(weights)
        self._features = FeatureExtractor(weights.floats("encoder/conv1/weight").shape[1])
        self._tokenizer = Tokenizer(vocabulary, multilingual=False)
        self._search = Search(self._tokenizer)
        # English-only models list the language tokens too, but have one ordinary token fewer.
        multilingual = self._tokenizer.eot > 50256
        known = {code: vocabulary.token_to_id(f"<|{code}|>") for code in get_args(Language)}
        self._languages: dict[str, int] = {
            code: token for code, token in known.items() if token and multilingual
        }

    def read(self, audio: Audio, hint: Hint, interrupt: Interrupt) -> Reading:
        decoding = Decoding(self._network, window(audio, self._features, fitted=True), interrupt)
        language = self._detect(decoding) if hint.language == "auto" else hint.language
        draft = self._encode(hint.draft)
        most = 10 + MOST_TOKENS_PER_S * len(audio) // RATE

        def search(decoding: Decoding, context: list[int], repeat: int) -> Found:
            prompt = self._prompt(context, language)
            limit = min(most, DECODER_POSITIONS - len(prompt) - RESUMED_DRAFT - 1)
            return self._search.run(
                decoding,
                prompt,
                draft[:limit],
                lambda tokens: len(tokens) >= limit or loop_start(tokens, repeat) is not None,
            )

        context = self._encode(hint.before)[-CONTEXT_TOKENS:]
        best = plain = search(decoding, context, SUSPECT_REPEAT)
        if not plain.ended or plain.no_speech > SUSPECT_NO_SPEECH:
            log.debug("the fitted window gave a loop, or nothing; decoding the full one")
            full = window(audio, self._features, fitted=False)
            decoding = Decoding(self._network, full, interrupt)
            best = plain = search(decoding, context, CERTAIN_REPEAT)
        if hint.likely and plain.mean_log_chance < DOUBTFUL:
            primed = search(decoding, self._encode(hint.likely)[-LIKELY_TOKENS:], SUSPECT_REPEAT)
            if primed.ended and primed.mean_log_chance > plain.mean_log_chance:
                best = primed

        kept = None if best.ended else loop_start(best.tokens, CERTAIN_REPEAT)
        text = self._tokenizer.decode(best.tokens[:kept]).replace("\ufffd", "").strip()
        # Primed, the model is sure of itself even on noise; and so is a loop.
        return Reading(
            text, plain.mean_log_chance if plain.ended else LOOPED, plain.no_speech, language
        )

    def _detect(self, decoding: Decoding) -> str:
        if not self._languages:
            return "en"
        [logits] = decoding.feed([self._tokenizer.sot], [0])
        return max(self._languages, key=lambda code: logits[self._languages[code]])

    def _prompt(self, context: list[int], language: str) -> list[int]:
        marks = self._tokenizer
        if language not in (self._languages or ["en"]):
            raise YazsesError(Fault.UNKNOWN_LANGUAGE)
        task = [self._languages[language], marks.transcribe] if self._languages else []
        earlier = [marks.sot_prev, *context] if context else []
        return [*earlier, marks.sot, *task, marks.no_timestamps]

    def _encode(self, text: str) -> list[int]:
        """Ordinary tokens only: text that spells a special token must not become one."""
        tokens = self._tokenizer.encode(f" {text}") if text else []
        return [token for token in tokens if token < self._tokenizer.eot]

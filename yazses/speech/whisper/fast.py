"""The CPU recogniser: a fitted window first, and the full one when that result looks wrong."""

import logging
from pathlib import Path
from typing import get_args

import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from msgspec.structs import replace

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
PROMPT_TOKENS = 96
DOUBTFUL = -0.5
NEAR_MISS = 4.0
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
        most = 10 + MOST_TOKENS_PER_S * len(audio) // RATE

        def search(
            terms: list[str], context: list[int], draft: list[int], repeat: int = SUSPECT_REPEAT
        ) -> Found:
            reminder = self._encode(f"{', '.join(reversed(terms))}." if terms else "")
            prompt = self._prompt((reminder + context)[-PROMPT_TOKENS:], language)
            limit = min(most, DECODER_POSITIONS - len(prompt) - RESUMED_DRAFT - 1)

            def give_up(tokens: list[int]) -> bool:
                return len(tokens) >= limit or loop_start(tokens, repeat) is not None

            favoured = [self._encode(term) for term in terms]
            return self._search.run(decoding, prompt, draft[:limit], give_up, favoured)

        # Terms that are in the draft were found in this phrase before, and need no second pass.
        reminded = [term for term in hint.suggest(hint.draft) if term in hint.draft]
        reminded = reminded if len(hint.draft.split()) > 2 else []
        before, draft = self._encode(hint.before)[-CONTEXT_TOKENS:], self._encode(hint.draft)
        best = first = search(reminded, before, draft)
        if not first.ended or first.no_speech > SUSPECT_NO_SPEECH:
            log.debug("the fitted window gave a loop, or nothing; decoding the full one")
            full = window(audio, self._features, fitted=False)
            decoding = Decoding(self._network, full, interrupt)
            best = first = search(reminded, before, draft, CERTAIN_REPEAT)

        text = self._text(first)
        terms = [term for term in hint.suggest(text) if self._was_considered(term, first)]
        if any(term not in reminded and term not in text for term in terms):
            again = search(terms, before, first.tokens)
            # A reminder that brought in no term has only disturbed the other words.
            helped = any(term in self._text(again) and term not in text for term in terms)
            best = again if again.ended and helped and self._as_long(first, again) else first
        elif hint.likely and first.mean_log_chance < DOUBTFUL:
            again = search([], self._encode(hint.likely), first.tokens)
            if again.ended and again.mean_log_chance > first.mean_log_chance:
                # After a list, the model is apt to say the one word twice.
                best = replace(again, tokens=again.tokens[: loop_start(again.tokens, 1)])
        # The first pass is the evidence: once reminded, the model is sure of itself even on noise.
        log_chance = first.mean_log_chance if first.ended else LOOPED
        return Reading(self._text(best), log_chance, first.no_speech, language)

    def _was_considered(self, term: str, found: Found) -> bool:
        """A term whose start the model never came near is not worth a second pass."""
        spellings = (term, term.lower(), term.capitalize())
        starts = [token for spelling in spellings for token in self._encode(spelling)[:1]]
        return bool(starts) and found.nearest_miss(starts) < NEAR_MISS

    def _as_long(self, first: Found, again: Found) -> bool:
        """Whisper sometimes skips words that it takes the prompt to have said already."""
        return len(self._text(again)) >= 0.7 * len(self._text(first)) - 4

    def _text(self, found: Found) -> str:
        kept = None if found.ended else loop_start(found.tokens, CERTAIN_REPEAT)
        return str(self._tokenizer.decode(found.tokens[:kept])).replace("\ufffd", "").strip()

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

"""The decoder's passes over one phrase: a plain one, and one that is reminded of terms."""

import logging
from itertools import accumulate, pairwise

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from msgspec import Struct

from yazses.audio.samples import RATE, Samples
from yazses.characters import has_words
from yazses.recognition.engine import Cancel, Piece, likeliest
from yazses.recognition.whisper.decoder import Hypothesis, Options
from yazses.recognition.whisper.lexicon import Lexicon
from yazses.recognition.whisper.network import Cache, DecoderState, Decoding, Network
from yazses.recognition.whisper.repetition import loop_start
from yazses.recognition.whisper.search import RESUMED_DRAFT, Found, Search
from yazses.recognition.whisper.timing import boundaries
from yazses.recognition.whisper.window import SAMPLES_PER_POSITION, window

log = logging.getLogger(__name__)

DECODER_POSITIONS = 448
CONTEXT_TOKENS = 32
PROMPT_TOKENS = 96
NEAR_MISS = 4.0
LOOPED = -5.0
SUSPECT_REPEAT = 4
"""This many repeated tokens make a fitted decode start again with the full window."""
REPEAT_THAT_PARTS = 8
LONG_ENOUGH_TO_PART = 4 * RATE
"""A longer phrase that repeats is decoded in parts, as the speaker may really have repeated."""
WORD_AND_MARK = 2
"""A repeat of so few tokens, such as a code's zeros, is counted better whole than in parts."""
CERTAIN_REPEAT = 24
SUSPECT_NO_SPEECH = 0.7
MOST_TOKENS_PER_S = 25
"""This is twice what fast speech needs, even in scripts that are spelt byte by byte."""
UNSETTLED_TOKENS = 4
"""Which tokens lie in the settled audio is only estimated, so this many more are decoded again."""


class Memory(Struct, frozen=True):
    """What a first pass over a fitted window leaves for the next, longer one."""

    samples: int
    floor: float
    encoded: Cache
    prompt: list[int]
    state: DecoderState
    found: Found


class Model(Struct, frozen=True):
    network: Network
    features: FeatureExtractor
    lexicon: Lexicon
    search: Search


class Passes:
    def __init__(self, model: Model, audio: Samples, options: Options, cancel: Cancel) -> None:
        self._model, self._lexicon = model, model.lexicon
        self._audio, self._options, self._cancel = audio, options, cancel
        memory = options.memory if isinstance(options.memory, Memory) else None
        self._earlier = memory if options.settled else None
        self._runners_up = memory.found.runners_up if memory else {}
        self._memory: Memory | None = None
        self.looks: list[int] = []
        """The sample at which the plain pass looked for each token."""
        self._decoding = self._encoded(fitted=True)
        self._language = self._detect() if options.language == "auto" else options.language
        # After a text in another language, Whisper would translate.
        goes_on = options.expected_language in ("", self._language)
        self._before = self._lexicon.encode(options.previous_text * goes_on)[-CONTEXT_TOKENS:]
        # Terms that are in the draft were found in this phrase before, and need no second pass.
        drafted = options.terms_like(options.draft) if len(options.draft.split()) > 2 else []
        self._reminded = [term for term in drafted if term in options.draft]

    def plain(self) -> Found:
        draft = self._lexicon.encode(self._options.draft)
        prompt = self._prompt(self._reminded, self._before)
        is_long = len(self._audio) > LONG_ENOUGH_TO_PART
        repeat = REPEAT_THAT_PARTS if is_long else SUSPECT_REPEAT
        found = self._search(
            self._reminded, self._before, draft, repeat, self._recall(prompt, draft)
        )
        if found.no_speech > SUSPECT_NO_SPEECH or not (found.ended or is_long):
            log.debug("the fitted window gave a loop, or nothing; decoding the full one")
            del self._decoding  # Two windows at once would set the peak of memory.
            self._decoding = self._encoded(fitted=False)
            found = self._search(self._reminded, self._before, draft, CERTAIN_REPEAT)
        elif not self._options.last:
            had = self._decoding
            self._memory = Memory(
                len(self._audio), had.floor, had.encoded, prompt, had.state, found
            )
        # A closing mark attends to the words after it without decoding them, so leave it out.
        read = len(found.tokens) - (not has_words(self._lexicon.decode(found.tokens[-1:])))
        looks = self._decoding.state.looks[len(prompt) - 1 :][:read]
        self.looks = [position * SAMPLES_PER_POSITION for position in looks]
        return found

    def hypothesis(self, first: Found) -> Hypothesis:
        best = self._with_terms(first) or first
        # Judge by the first pass: once prompted, the model is sure of itself even on noise.
        log_probability = first.mean_log_probability if first.ended else LOOPED
        text, pieces = self._text(best), self._timed(best) if self._options.timed else []
        return Hypothesis(
            text, log_probability, first.no_speech, self._language, pieces, self._memory
        )

    def _with_terms(self, first: Found) -> Found | None:
        text = self._text(first)
        terms = [
            term for term in self._options.terms_like(text) if self._was_considered(term, first)
        ]
        if all(term in self._reminded or term in text for term in terms):
            return None
        again = self._search(terms, self._before, first.tokens)
        # A reminder that brought in no term has only disturbed the other words.
        helped = any(term in self._text(again) and term not in text for term in terms)
        # Whisper sometimes skips words that it takes the prompt to have said already.
        whole = len(self._text(again)) >= 0.7 * len(text) - 4
        return again if again.ended and helped and whole else first

    def _text(self, found: Found) -> str:
        return self._lexicon.decode(_kept(found)).strip()

    def _timed(self, found: Found) -> list[Piece]:
        tokens, prompt = _kept(found), self._lexicon.prompt([], self._language)
        attention = self._decoding.attention(prompt + tokens)[:, len(prompt) - 1 :]
        starts, pieces = boundaries(attention, len(self._audio)), self._lexicon.pieces(tokens)
        edges = pairwise(accumulate(map(len, pieces), initial=0))
        scores = found.log_probabilities
        return [
            Piece(starts[first], starts[last], self._lexicon.decode(piece), min(scores[first:last]))
            for piece, (first, last) in zip(pieces, edges, strict=True)
        ]

    def _encoded(self, *, fitted: bool) -> Decoding:
        network, features = self._model.network, self._model.features
        if not fitted or not (earlier := self._earlier):
            return Decoding(network, window(self._audio, features, fitted=fitted), self._cancel)
        kept = min(self._options.settled, earlier.samples) // SAMPLES_PER_POSITION
        end = window(self._audio, features, fitted=True, kept=kept, floor=earlier.floor)
        return Decoding(network, end, self._cancel, earlier.encoded)

    def _recall(self, prompt: list[int], draft: list[int]) -> Found | None:
        """The tokens of the settled audio, if the decoder can go on from them."""
        if not (earlier := self._earlier) or earlier.prompt != prompt:
            return None
        share = min(1, self._options.settled / earlier.samples)
        count = int(len(earlier.found.tokens) * share) - UNSETTLED_TOKENS
        if count < 1 or earlier.found.tokens[:count] != draft[:count]:
            return None
        self._decoding.state = earlier.state.first(len(prompt) + count - 1)
        return earlier.found.first(count)

    def _prompt(self, terms: list[str], context: list[int]) -> list[int]:
        reminder = self._lexicon.encode(f"{', '.join(reversed(terms))}." if terms else "")
        return self._lexicon.prompt((reminder + context)[-PROMPT_TOKENS:], self._language)

    def _search(
        self,
        terms: list[str],
        context: list[int],
        draft: list[int],
        repeat: int = SUSPECT_REPEAT,
        settled: Found | None = None,
    ) -> Found:
        prompt = self._prompt(terms, context)
        most = 10 + MOST_TOKENS_PER_S * len(self._audio) // RATE
        limit = min(most, DECODER_POSITIONS - len(prompt) - RESUMED_DRAFT - 1)

        def give_up(tokens: list[int]) -> bool:
            is_word = repeat == REPEAT_THAT_PARTS and len(set(tokens[-repeat:])) <= WORD_AND_MARK
            most_repeated = CERTAIN_REPEAT if is_word else repeat
            return len(tokens) >= limit or loop_start(tokens, most_repeated) is not None

        favoured = [self._lexicon.encode(term) for term in terms]
        found = self._model.search.run(
            self._decoding, prompt, draft[:limit], give_up, favoured, settled, self._runners_up
        )
        self._runners_up = found.runners_up
        return found

    def _was_considered(self, term: str, found: Found) -> bool:
        """A term whose start the model never came near is not worth a second pass."""
        spellings = (term, term.lower(), term.capitalize())
        starts = [token for spelling in spellings for token in self._lexicon.encode(spelling)[:1]]
        return bool(starts) and found.nearest_miss(starts) < NEAR_MISS

    def _detect(self) -> str:
        chances = language_chances(self._decoding, self._lexicon)
        return likeliest(chances, self._options.expected_language)


def language_chances(decoding: Decoding, lexicon: Lexicon) -> dict[str, float]:
    if not lexicon.languages:
        return {"en": 1.0}
    logits = decoding.feed([lexicon.marks.sot], [0])[0, list(lexicon.languages.values())]
    odds = np.exp(logits - logits.max())
    return dict(zip(lexicon.languages, (odds / odds.sum()).tolist(), strict=True))


def _kept(found: Found) -> list[int]:
    return found.tokens[: None if found.ended else loop_start(found.tokens, CERTAIN_REPEAT)]

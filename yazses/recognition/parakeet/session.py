"""Parakeet as an engine: when a phrase is decoded, and how.

While the user speaks, an exact decode runs about once a second. When the voice stops, a quick one
adds the rest, and it is usually done before the key is let go. `reading` explains the two.
"""

import numpy as np

from yazses.audio.phrasing import TRAIL, Phrase, frames
from yazses.audio.recording import Speech
from yazses.audio.samples import RATE
from yazses.characters import has_words
from yazses.faults import Fault, YazsesError
from yazses.recognition.engine import Cancel, Cancelled, Context, Piece, Progress, Result, Traits
from yazses.recognition.parakeet import skipped
from yazses.recognition.parakeet.brief import ANSWERS, Weighing
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.network import Network
from yazses.recognition.parakeet.reading import Reader, Reading
from yazses.recognition.parakeet.terms import Terms

LONGEST_PHRASE_S = 26
EXACT_EVERY = frames(0.8)
MOST_LOAD = 0.6
"""Above this load, an exact decode waits until `STRAINED_EVERY` frames are new."""
STRAINED_EVERY = frames(3)
THINKING = frames(0.45)
"""After a pause this long with the key still down, there is time for an exact decode."""
BRIEF = 2 * RATE
SILENT_TAIL = RATE * 3 // 10
"""Without this after a brief phrase, the model takes it to be cut short, and invents the rest."""


class Parakeet:
    traits = Traits(list(ANSWERS), LONGEST_PHRASE_S, sure=-0.1)

    def __init__(self, network: Network, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon

    def open(self, context: Context) -> "ParakeetSession":
        if context.language not in ("auto", *self.traits.languages):
            raise YazsesError(Fault.UNKNOWN_LANGUAGE)
        reader = Reader(self._network, self._lexicon.mask(context.language))
        return ParakeetSession(reader, self._lexicon, context)


class ParakeetSession:
    def __init__(self, reader: Reader, lexicon: Lexicon, context: Context) -> None:
        self._reader, self._lexicon, self._context = reader, lexicon, context
        self._terms = Terms(lexicon, context.suggest_terms)
        self._drafted: Phrase | None = None
        self._draft: Result | None = None
        self._exact_to = 0
        self._is_paused = False

    def wants_update(self, progress: Progress) -> bool:
        phrase, quiet = progress.phrase, progress.quiet_frames
        self._is_paused = quiet >= TRAIL and phrase != self._drafted
        if self._is_paused or progress.released:
            return self._is_paused
        new = phrase.end - max(phrase.start, self._exact_to)
        if quiet >= TRAIL:
            return quiet >= THINKING and new > 0
        due = EXACT_EVERY if progress.load < MOST_LOAD else STRAINED_EVERY
        return new >= due and len(phrase.scores) >= frames(BRIEF / RATE)

    def update(self, speech: Speech, cancel: Cancel) -> str:
        try:
            draft = self._decode(speech, cancel, quick=self._is_paused)
        except Cancelled:
            raise
        except Exception:  # Try again at the next draft's time.
            self._draft, self._drafted, self._exact_to = None, speech.phrase, speech.phrase.end
            raise
        return draft.text if draft.is_speech else ""

    def finish(self, speech: Speech, cancel: Cancel) -> Result:
        if self._draft and speech.phrase == self._drafted:
            return self._draft
        return self._decode(speech, cancel, quick=True)

    def _decode(self, speech: Speech, cancel: Cancel, *, quick: bool) -> Result:
        is_brief = len(speech.samples) <= BRIEF
        if is_brief:
            reading = self._reader.whole(np.pad(speech.samples, (0, SILENT_TAIL)), cancel)
        else:
            reading = (self._reader.quick if quick else self._reader.exact)(speech, cancel)
        reading = skipped.recovered(self._reader, reading, speech, cancel)
        self._draft, self._drafted = self._result(reading, speech, is_brief), speech.phrase
        if is_brief or not quick:
            self._exact_to = speech.phrase.end
        return self._draft

    def _result(self, reading: Reading, speech: Speech, is_brief: bool) -> Result:
        context, pieces = self._context, self._terms.pieces(reading.search, reading.tokens)
        text = "".join(piece.text for piece in pieces).strip()
        heard = own = self._lexicon.decode(token.id for token in reading.tokens).strip()
        is_clear = speech.phrase.is_clearly_speech
        if is_brief or not is_clear:
            weighing = Weighing(self._lexicon, reading)
            is_alone = is_brief and text == heard and not context.previous_text
            if is_alone and (likelier := weighing.likeliest(heard, context)) != heard:
                text = heard = likelier
                pieces = [Piece(0, len(speech.samples) / RATE, text)]
            is_clear = is_clear or weighing.is_speech(heard, own, speech.voice)
        language = "" if context.language == "auto" else context.language
        return Result(text, is_clear and has_words(text), language, pieces)

"""Hear all of one phrase, whatever its languages, and say what could not be heard.

The phrase is read whole, and stands if the engine is sure of it. Otherwise each utterance's
language is found, and the phrase is read again in parts if they differ. Speech that still has no
words gets one more try from each engine, and a lone word that was passed over is read by itself.
"""

import logging
import math
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from yazses.audio.phrasing import CLEAR, FRAME_S, frames
from yazses.audio.recording import Speech
from yazses.characters import as_finished, has_words
from yazses.recognition.engine import Cancel, Context, Engine, Piece, Result, likeliest
from yazses.recognition.files import stretches
from yazses.recognition.files.languages import Chances, likeliest_path
from yazses.recognition.files.stretches import (
    Stretch,
    confidence,
    cut,
    overlap,
    passed_over,
    wordless,
)

if TYPE_CHECKING:
    from yazses.recognition.files.polyglot import Polyglot

log = logging.getLogger(__name__)

CREDIBLE = -1.0
"""Below this mean log probability, Whisper's makers take a text for a failure."""
CERTAIN = 0.9
"""A language with this probability is not second-guessed."""
SAMPLE = frames(4)
"""A language is identified from this much of an utterance."""


class _Part(Struct, frozen=True):
    stretch: Stretch
    language: str
    pieces: list[Piece]
    engine: Engine
    failed: bool = False

    @property
    def confidence(self) -> float:
        return confidence(self.pieces, *self.stretch)

    @property
    def doubt(self) -> float:
        """This compares across engines. It is at most 1 if the engine is sure."""
        return self.confidence / self.engine.traits.sure


class Hearing:
    def __init__(
        self, engines: "Polyglot", context: Context, speech: Speech, cancel: Cancel
    ) -> None:
        self._engines, self._context, self._speech, self._cancel = engines, context, speech, cancel
        self._voice = speech.voice
        self._whole = 0, len(self._voice)
        self._utterances = stretches.utterances(self._voice)
        self._chances: dict[Stretch, Chances] = {}

    def result(self) -> Result:
        asked = self._context.language
        follows = asked == "auto" and self._engines.identifier
        parts = self._in_each_language() if follows else [self._read(self._whole, asked)]
        retries = [self._try_again(gap, it.language) for it in parts for gap in self._gaps(it)]
        lone = [
            self._read_alone(burst, next(it for it in parts if burst[0] < it.stretch[1]).language)
            for burst in passed_over(self._voice, _in_order(parts + retries))
            if not stretches.has_voice(self._voice[slice(*burst)])  # That has had its retry.
        ]
        pieces = _in_order(parts + retries + lone)
        lost = self._lost(retries, lone, pieces)
        unheard = [(start * FRAME_S, end * FRAME_S) for start, end in lost]
        language = max(parts + retries, key=lambda part: len(part.pieces)).language
        text = "".join(piece.text for piece in pieces).strip()
        return Result(text, bool(text), language * (language != "auto"), pieces, unheard=unheard)

    def _lost(self, retries: list[_Part], lone: list[_Part], pieces: list[Piece]) -> list[Stretch]:
        gaps = [it.stretch for it in retries if confidence(pieces, *it.stretch) == -math.inf]
        bursts = [it.stretch for it in lone if it.failed] + [
            burst
            for burst in passed_over(self._voice, pieces)
            if stretches.has_voice(self._voice[slice(*burst)])
        ]
        return sorted(gaps + [it for it in bursts if not any(overlap(it, gap) for gap in gaps)])

    def _in_each_language(self) -> list[_Part]:
        expected = self._context.expected_language
        if self._engines.identifier is self._engines.main:
            whole = self._read(self._whole, "auto")  # It names the language at no extra cost.
        else:
            chances = self._identify(self._utterances)
            whole = self._read_checked(self._whole, likeliest(chances, expected), chances)
        units = self._units(whole)
        if len(units) == 1:
            return [whole]
        # Whisper is sure only of the language that it was told, but Parakeet is told none.
        is_told = whole.engine is self._engines.identifier
        found = [
            (unit, {whole.language: 1.0} if is_sure and is_told else self._identify(unit))
            for is_sure, unit in units
        ]
        path = likeliest_path([chances for _, chances in found], expected)
        if set(path) == {whole.language}:
            return [whole]
        parts = []
        for language, group in groupby(zip(path, found, strict=True), lambda it: it[0]):
            run, its_chances = zip(*(each for _, each in group), strict=True)
            chances = max(its_chances, key=lambda it: it[language])
            parts.append(self._read_checked((run[0][0][0], run[-1][-1][1]), language, chances))
        for part, _ in pairwise(parts):  # A change of language ends a sentence.
            part.pieces[-1:] = [replace(it, text=as_finished(it.text)) for it in part.pieces[-1:]]
        return parts

    def _units(self, whole: _Part) -> list[tuple[bool, list[Stretch]]]:
        """Return each run of sure utterances and each doubtful one, after whether it is sure."""
        gaps = wordless(self._voice, whole.pieces)

        def is_sure(utterance: Stretch) -> bool:
            has_gap = any(overlap(utterance, gap) for gap in gaps)
            return not has_gap and confidence(whole.pieces, *utterance) >= whole.engine.traits.sure

        units: list[tuple[bool, list[Stretch]]] = []
        for sure, group in groupby(self._utterances, is_sure):
            run = list(group)
            units += [(True, run)] if sure else [(False, [each]) for each in run]
        return units

    def _identify(self, utterances: list[Stretch]) -> Chances:
        """Listen to the middle of the longest one or, if that is too short, of them all."""
        assert self._engines.identifier
        start, end = max(utterances, key=lambda it: it[1] - it[0])
        if end - start < SAMPLE:
            start, end = utterances[0][0], utterances[-1][1]
        if (start, end) not in self._chances:
            spare = max(0, end - start - SAMPLE) // 2
            middle = cut(self._speech, start + spare, end - spare)
            try:
                self._chances[start, end] = self._engines.identifier.identify(middle.samples)
            except Exception as error:
                log.warning("a language failed to be identified: %r", error)
                return dict.fromkeys(self._engines.main.traits.languages, 1.0)
        return self._chances[start, end]

    def _read_checked(self, stretch: Stretch, language: str, chances: Chances) -> _Part:
        """Read in `language`, unless the main engine lacks it and is sure of other words."""
        traits = self._engines.main.traits
        # Whisper takes a strong accent for another language, and Croatian for Bosnian.
        if language not in (*traits.languages, "auto") and chances[language] < CERTAIN:
            known = {code: chances.get(code, 0) for code in traits.languages}
            part = self._read(stretch, likeliest(known, self._context.expected_language))
            if part.doubt <= 1 and not self._gaps(part):
                return part
            return min(part, self._read(stretch, language), key=lambda it: it.doubt)
        return self._read(stretch, language)

    def _gaps(self, part: _Part) -> list[Stretch]:
        start, end = part.stretch
        if part.failed:
            return [each for each in self._utterances if start <= each[0] < end]
        if not part.pieces and cut(self._speech, start, end).phrase.is_clearly_speech:
            return [part.stretch]
        inside = (0.0,) * start + self._voice[start:end]
        return [(max(start, first), last) for first, last in wordless(inside, part.pieces)]

    def _try_again(self, gap: Stretch, language: str) -> _Part:
        """Each engine reads the gap alone, with no context, and the surer one wins."""
        engines, context = self._engines, Context("auto", language, timed=True)
        sound = cut(self._speech, *gap)
        tries = (
            [self._decode(engines.identifier, context, gap, sound)] if engines.identifier else []
        )
        if engines.main is not engines.identifier:
            tries.append(self._decode(engines.main, context, gap, stretches.insisting(sound)))
        best = min(tries, key=lambda part: (part.confidence < CREDIBLE, part.doubt))
        best = replace(best, language=language) if best.language == "auto" else best
        return best if best.confidence >= CREDIBLE else replace(best, pieces=[])

    def _read_alone(self, burst: Stretch, language: str) -> _Part:
        """Read it as a dictated word is read. It has failed if it seems speech but gets no words.

        Each engine gives words to some barks and cries, but not the same words, and is not sure.
        """
        stretch = stretches.with_margins(self._voice, burst)
        sound, context = cut(self._speech, *stretch), Context(language, timed=True)
        part = self._decode(self._engines.for_language(language), context, stretch, sound)
        is_credible, witness = part.confidence >= CREDIBLE, self._engines.identifier
        stands, heard = part.doubt <= 1, []
        if witness and witness is not part.engine and (is_credible or max(sound.voice) >= CLEAR):
            heard = self._decode(witness, context, stretch, sound).pieces
            stands = bool(heard) and (stands or (is_credible and _alike(part.pieces, heard)))
        is_speech = is_credible or bool(heard) or part.failed or sound.phrase.is_clearly_speech
        start, end = (at * FRAME_S for at in burst)
        pieces = [replace(it, start=start, end=end) for it in part.pieces if stands]
        return _Part(burst, language, pieces, part.engine, failed=is_speech and not stands)

    def _read(self, stretch: Stretch, language: str) -> _Part:
        previous = self._context.previous_text * (stretch[0] == 0)
        context = replace(self._context, language=language, previous_text=previous, timed=True)
        engine = self._engines.for_language(language)
        return self._decode(engine, context, stretch, cut(self._speech, *stretch))

    def _decode(self, engine: Engine, context: Context, stretch: Stretch, sound: Speech) -> _Part:
        try:
            result = engine.open(context).finish(sound, self._cancel)
        except Exception as error:  # One phrase must not cost the whole recording.
            log.warning("a phrase failed to decode: %r", error)
            return _Part(stretch, context.language, [], engine, failed=True)
        pieces = [piece.later(stretch[0] * FRAME_S) for piece in result.pieces]
        # An engine doubts a voice that the detector is not certain of, however well it reads.
        is_credible = stretches.has_voice(sound.voice) and confidence(pieces, *stretch) >= CREDIBLE
        pieces = pieces if result.is_speech or (is_credible and has_words(result.text)) else []
        if pieces:
            pieces[0] = replace(pieces[0], text=f" {pieces[0].text.lstrip()}")
        return _Part(stretch, result.language or context.language, pieces, engine)


def _alike(one: list[Piece], other: list[Piece]) -> bool:
    texts = ("".join(piece.text for piece in pieces).lower() for pieces in (one, other))
    first, second = ([letter for letter in text if letter.isalnum()] for text in texts)
    return SequenceMatcher(None, first, second).ratio() >= 0.5


def _in_order(parts: list[_Part]) -> list[Piece]:
    """A mark stays with its word, though it may be timed long after it."""
    runs: list[list[Piece]] = []
    for part in parts:
        for at, piece in enumerate(part.pieces):
            if not at or has_words(piece.text):
                runs.append([])
            runs[-1].append(piece)
    return [piece for run in sorted(runs, key=lambda run: run[0].start) for piece in run]

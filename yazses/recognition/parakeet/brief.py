"""Decide what a brief phrase says, and whether a faint sound is speech at all.

With one word to go on, the model cannot tell its language: it writes "Nein" for "nine". And it
gives a sneeze a word. So its text is weighed against what people often say alone, and against
nothing having been said. All weights are differences of log probability.
"""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from yazses.audio.phrasing import CLEAR
from yazses.recognition.engine import Context
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.reading import Reading
from yazses.recognition.parakeet.search import Stretch

ANSWERS = {
    line[:2]: line[3:].split()
    for line in Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines()[1:]
}
HEAD_START = 4.0
"""A common answer or a command wins if it is less than this far behind the model's own text."""
VERDICTS, VERDICT_HEAD_START = 3, 1.5
"""Each line starts with yes, no and okay. The model favours those already, and a false one is the
worst mistake that can reach an agent."""
SPEECH, INTERJECTION = 2.5, 5.5
"""The evidence that a text needs. An interjection is what the model makes of any vocal sound."""
_EVERY_ANSWER = {each.lower() for words in ANSWERS.values() for each in words}
_EVERY_VERDICT = {each for words in ANSWERS.values() for each in words[:VERDICTS]}
_INTERJECTION = re.compile(r"(?:\W*\b(?:[mh]+|h?[aeou]+[hm]*|y[ea]+h|w[ho]+a?))+\W*", re.IGNORECASE)
_MARKS = ".,!?¿¡ "


class Weighing:
    def __init__(self, lexicon: Lexicon, reading: Reading) -> None:
        self._lexicon = lexicon
        self._stretch = Stretch(reading.search, [], len(reading.search.frames))
        self._nothing = self._stretch.log_probability(())

    def likeliest(self, text: str, context: Context) -> str:
        """Return `text`, or the common answer or command that it probably was."""
        if context.language == "auto":
            return text
        commands = filter(None, (each.strip() for each in context.likely_text.split(".")))
        expected = {each.lower(): each for each in (*ANSWERS[context.language], *commands)}
        if text.strip(_MARKS).lower() in expected:
            return text
        is_foreign = _is_an_answer(text)
        own = self._nothing if is_foreign else self._log_probability(text)
        verdicts, leads = ANSWERS[context.language][:VERDICTS], {text: 0.0}
        for each in expected.values():
            head_start = VERDICT_HEAD_START if each in verdicts else HEAD_START
            # A foreign word shows that something was said, so its rival need not beat silence.
            least = self._nothing - head_start * (is_foreign and each not in verdicts)
            score = self._log_probability(each, max(own - head_start, least))
            if score > least:
                leads[f"{each}."] = score + head_start - own
        return max(leads, key=leads.__getitem__)

    def is_speech(self, text: str, own: str, voice: Sequence[float]) -> bool:
        """Add the model's odds for the text, against silence, to the voice detector's.

        A verdict needs as much evidence as an interjection if the model's `own` text was no word.
        """
        peak = min(max(voice, default=1), 0.999)
        heard = own if _is_an_answer(own) else text
        evidence = self._log_probability(heard) - self._nothing + math.log(peak / (1 - peak))
        is_verdict = text.strip(_MARKS) in _EVERY_VERDICT
        was_no_word = not own or _INTERJECTION.fullmatch(own)
        if _INTERJECTION.fullmatch(text) or (is_verdict and was_no_word):
            return evidence >= INTERJECTION and peak >= CLEAR
        return evidence >= SPEECH

    def _log_probability(self, text: str, floor: float = -math.inf) -> float:
        """Count every way of writing the words, as capitals and marks cannot be heard."""
        words = text.strip(_MARKS)
        forms = {text, *(form + mark for form in (words, words.lower()) for mark in ("", ".", ","))}
        scores = [
            self._stretch.log_probability(self._lexicon.encode(it), floor - 1) for it in forms
        ]
        return float(np.logaddexp.reduce(scores))


def _is_an_answer(text: str) -> bool:
    return text.strip(_MARKS).lower() in _EVERY_ANSWER

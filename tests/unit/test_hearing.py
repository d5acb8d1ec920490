"""A lone word that an engine passes over is read again, and is written or else reported."""

import numpy as np
import pytest

from yazses.audio.phrasing import Phrase
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME, RATE
from yazses.recognition.engine import Cancel, Context, Piece, Result, Traits
from yazses.recognition.files.polyglot import Polyglot

VOICE = (1.0,) * 60 + (0.0,) * 30 + (0.8,) * 8 + (0.0,) * 30 + (1.0,) * 60
"""The lone word lasts from 2.88 s to 3.14 s."""
SENTENCES = [Piece(0, 1.9, " Ready"), Piece(2.9, 3.0, "?"), Piece(3.9, 6, " Good.")]


class Skipping:
    """It finds the lone word only when it gets nothing else."""

    traits = Traits(["en"], 26, sure=-0.1)

    def __init__(self, word, log_probability=-0.5):
        self.alone = [Piece(0, 0.5, word, log_probability)] if word else []

    def open(self, context):
        return self

    def finish(self, speech, cancel):
        pieces = self.alone if len(speech.samples) < RATE else SENTENCES
        return Result("".join(it.text for it in pieces), bool(pieces), "en", pieces)


class Witness(Skipping):
    def identify(self, samples):
        return {"en": 1.0}


@pytest.mark.parametrize(
    ("main", "witness", "text", "unheard"),
    [
        (Skipping("Up."), Witness("up"), "Ready? Up. Good.", []),
        (Skipping("Up.", 0), None, "Ready? Up. Good.", []),
        (Skipping("Mm-hmm."), Witness("Hey!"), "Ready? Good.", [(2.88, 3.136)]),
        (Skipping("Hey!"), None, "Ready? Good.", [(2.88, 3.136)]),
        (Skipping(""), Witness(""), "Ready? Good.", []),
    ],
    ids=["agreed", "sure", "disputed", "doubted", "a noise"],
)
def test_a_lone_word_between_sentences(main, witness, text, unheard):
    speech = Speech(np.zeros(len(VOICE) * FRAME, np.float32), Phrase(0, len(VOICE), VOICE))
    session = Polyglot(main, lambda: witness).open(Context("en", timed=True))
    result = session.finish(speech, Cancel())
    assert (result.text, result.unheard) == (text, [pytest.approx(it) for it in unheard])

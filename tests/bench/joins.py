"""What is typed at a pause that cuts a phrase, within a sentence and between two."""

import argparse
import re
from dataclasses import replace
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import numpy as np

from tests.bench.dictating import heading, row
from tests.rig import recordings
from tests.rig.recognising import transcribe, whisper
from tests.rig.recordings import RATE, word_error
from yazses.audio.samples import lull
from yazses.recognition.engine import Cancel, Context
from yazses.recognition.seams.joining import mended
from yazses.recognition.transcript import Transcript
from yazses.recognition.whisper.decoder import Options

PAUSE = np.zeros(9 * RATE, np.float32)
"""Long enough to cut a phrase of any age."""


class Joined(Transcript):
    """A dictation with one pause put in. Each result is a pair: read alone, and as typed."""

    def __init__(self, engine, before, after):
        super().__init__(Context("en"))
        audio = np.concatenate([PAUSE[:RATE], before])
        at = len(transcribe(engine, audio).phrases)
        phrases = transcribe(engine, np.concatenate([audio, PAUSE, after]), self).phrases
        self.texts = " ".join(phrases), self.text
        first, second = phrases[at - 1 : at + 1]
        joins = (mended(first, second, across) for across in ("", self._across_seams[at]))
        words = first.rstrip(".,;:!?…")
        self.from_the_join = [text[len(commonprefix([words, text])) :] for text in joins]  # noqa: RUF071


def quietest_gap(decoder, audio):
    """Before a word that the model, given no pause, writes with no stop and no capital."""
    pieces = decoder.decode(audio, Options(language="en", timed=True), Cancel()).pieces
    starts = [
        int(piece.start * RATE)
        for before, piece in pairwise(pieces[2:-2])
        if re.match(" [a-z]", piece.text) and before.text[-1] not in ".?!"
    ]
    gaps = (lull(audio, start - RATE // 20, start + RATE // 12) for start in starts)
    return min(gaps, key=lambda at: np.abs(audio[at - 160 : at + 160]).mean())


def count_row(measure, joins, pattern):
    found = [[bool(re.match(pattern, text)) for text in join.from_the_join] for join in joins]
    row(f"{measure}, of {len(joins)}", *np.sum(found, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english")
    read = recordings.load(parser.parse_args().speech / "english")
    clips = [clip for clip in read if 3.5 < clip.seconds < 14]
    engine = whisper(threads=2)
    said, within, between = [], [], []
    for earlier, clip in pairwise(clips):
        if earlier.speaker == clip.speaker:
            said.append(replace(clip, reference=f"{earlier.reference} {clip.reference}"))
            start, rest = np.split(clip.audio, [quietest_gap(engine.decoder, clip.audio)])
            within.append(Joined(engine, np.concatenate([earlier.audio, start]), rest))
            between.append(Joined(engine, earlier.audio, clip.audio))
    heading("At a pause", "Phrases read alone", "As typed")
    count_row("In mid-sentence: a stop or a capital", within, r"[.?!…]|\W+(?!I\b)[A-Z]")
    versions = zip(*(join.texts for join in within), strict=True)
    row("In mid-sentence: word error", *(f"{word_error(said, texts):.1f}%" for texts in versions))
    count_row("Between two clips: a stop", between, "[.?!…]")
    count_row("Between two clips: a comma", between, "[,;:]")
    count_row("Between two clips: no mark", between, r"[\s\w]")


if __name__ == "__main__":
    main()

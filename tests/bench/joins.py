"""How often a pause that cuts a phrase gives a full stop, where it should and should not."""

import argparse
import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from tests.bench.dictating import heading, row
from tests.rig import recordings, speech
from tests.rig.recordings import RATE
from yazses.core.text import join_phrases
from yazses.speech.audio import lull
from yazses.speech.recognizer import Hint, Interrupt
from yazses.speech.stream import Transcript, transcribe
from yazses.speech.whisper.fast import FastWhisper

PAUSE = np.zeros(9 * RATE, np.float32)
"""Long enough to cut a phrase of any age."""


def quietest_gap(recognizer, audio):
    """Between two words that the model, given no pause, reads as one sentence."""
    pieces = recognizer.read(audio, Hint(language="en", timed=True), Interrupt()).pieces
    starts = [
        int(piece.start * RATE)
        for before, piece in pairwise(pieces[2:-2])
        if piece.text.startswith(" ") and before.text[-1] not in ".?!"
    ]
    gaps = (lull(audio, start - RATE // 20, start + RATE // 12) for start in starts)
    return min(gaps, key=lambda at: np.abs(audio[at - 160 : at + 160]).mean())


def stops(recognizer, before, after):
    """Whether the join has one: with the phrases as read alone, and as typed."""
    transcript = Transcript("en")
    audio = np.concatenate([PAUSE[:RATE], before, PAUSE, after[: 5 * RATE]])
    *_, first, second = transcribe(audio, recognizer, transcript)
    count = len(re.findall(r"\w+", second))
    texts = join_phrases(first, second), transcript.text
    return [bool(re.search(r"[.?!…]", re.split(r"\w+", text)[-count - 1])) for text in texts]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder with english")
    read = recordings.load(parser.parse_args().speech / "english")
    clips = [clip for clip in read if 3.5 < clip.seconds < 14]
    recognizer, within, between = FastWhisper(speech.model_folder(), threads=2), [], []
    for earlier, clip in pairwise(clips):
        if earlier.speaker == clip.speaker:
            start, rest = np.split(clip.audio, [quietest_gap(recognizer, clip.audio)])
            within.append(stops(recognizer, np.concatenate([earlier.audio, start]), rest))
            between.append(stops(recognizer, earlier.audio, clip.audio))
    heading("Full stops at a pause", "Phrases read alone", "As typed")
    row(f"In mid-sentence, of {len(within)}", *np.sum(within, axis=0))
    row(f"Between two clips, of {len(between)}", *np.sum(between, axis=0))


if __name__ == "__main__":
    main()

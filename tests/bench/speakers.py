"""Diarization error, with and without the count of speakers. It needs pyannote.metrics."""

import argparse
import os
import time
from pathlib import Path
from unittest import mock

from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from tests.bench import conversations
from tests.bench.dictating import heading, row
from tests.rig import campplus, recordings, speech
from tests.rig.sound import read_audio
from yazses.audio.levels import levelled
from yazses.audio.samples import RATE
from yazses.jobs.speakers.diarizer import Diarizer
from yazses.jobs.speakers.embedding import Embedder
from yazses.jobs.speakers.segmentation import Segmenter

COLLARS_S = (0.25, 0.5)
"""pyannote's collar is the whole width: its 0.5 is NIST's 0.25 on each side."""
COUNTS = (1, 2, 2, 3, 4, 6)
FIRST_SEED = 100
"""The thresholds were chosen on lower seeds."""


def meetings(folder):
    for rttm in sorted(folder.glob("*.rttm")):
        rows = [line.split() for line in rttm.read_text().splitlines()]
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]
        yield rttm.stem, read_audio(rttm.with_suffix(".wav")), turns


def built(folder):
    read = recordings.load(folder)
    readers = {r.speaker: [each.audio for each in read if each.speaker == r.speaker] for r in read}
    voices = conversations.synthesised([each.reference for each in read])
    for kind, people in {"read": readers, "kokoro": voices}.items():
        phrases = {name: conversations.phrases(audio) for name, audio in people.items()}
        for seed, count in enumerate(COUNTS, FIRST_SEED):
            in_a_room = seed % 2 == 0
            talk = conversations.conversation(phrases, count, seed, in_a_room=in_a_room)
            yield kind + ", room" * in_a_room, *talk


def diarize(audio, count, model):
    diarizer = Diarizer(count, model)
    for block in levelled([audio]):
        diarizer.add(block)
    return diarizer.finish()


def each_way(audio, count, model):
    """Return a run's CPU time, and the turns without the count, with it, and by timbre."""
    with remembered(Segmenter, "activity"), remembered(Embedder, "embed"):
        began = time.process_time()
        free = diarize(audio, None, model)
        cpu_s = time.process_time() - began
        return cpu_s, free, diarize(audio, count, model), diarize(audio, None, None)


def remembered(owner, method):
    """Run a model only once on each input."""
    real, results = getattr(owner, method), {}

    def run(self, sound):
        if (key := hash(sound.tobytes())) not in results:
            results[key] = real(self, sound)
        return results[key]

    return mock.patch.object(owner, method, run)


def speakers_in(turns):
    return len({speaker for *_, speaker in turns})


def annotation(turns):
    made = Annotation()
    for track, (start, end, speaker) in enumerate(turns):
        made[Segment(start, end), track] = str(speaker)
    return made.support()


def errors(reference, turns, seconds):
    """Overlapped speech is scored, and so is the whole file."""
    pair, whole = (annotation(reference), annotation(turns)), Timeline([Segment(0, seconds)])
    rates = (DiarizationErrorRate(collar=collar)(*pair, uem=whole) for collar in COLLARS_S)
    return "{:.1%} ({:.1%})".format(*rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path, help="a folder of WAV files, each with its RTTM")
    parser.add_argument("--built-from", type=Path, help="read sentences, with a manifest.tsv")
    arguments = parser.parse_args()
    os.environ["XDG_DATA_HOME"] = str(speech.DATA_HOME)
    files = [*meetings(arguments.meetings), *(built(f) if (f := arguments.built_from) else ())]
    model, right = campplus.model_file(), [0, 0]
    ways = "Found", "Error", "Error with `--speakers`", "Found by timbre", "Error by timbre"
    heading("File", "Seconds", "Speakers", *ways, "Core-seconds per second")
    for name, audio, reference in files:
        seconds, count = len(audio) / RATE, speakers_in(reference)
        cpu_s, *runs = each_way(audio, count, model)
        free, given, timbre = (errors(reference, turns, seconds) for turns in runs)
        found = [speakers_in(turns) for turns in runs[::2]]
        right = [so_far + (it == count) for so_far, it in zip(right, found, strict=True)]
        cells = found[0], free, given, found[1], timbre, f"{cpu_s / seconds:.3f}"
        row(name, round(seconds), count, *cells)
    row(f"Right count, of {len(files)}", "", "", right[0], "", "", right[1], "", "")


if __name__ == "__main__":
    main()

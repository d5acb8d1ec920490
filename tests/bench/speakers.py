"""Diarization error, with and without the count of speakers. It needs pyannote.metrics."""

import argparse
import os
import time
from pathlib import Path
from unittest import mock

from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from tests.bench import conversations
from tests.rig import recordings, speech
from tests.rig.sound import read_audio
from yazses.audio.samples import RATE
from yazses.jobs.speakers.diarizer import Diarizer
from yazses.jobs.speakers.segmentation import Segmenter

COLLARS_S = (0.25, 0.5)
"""pyannote's collar is the whole width: its 0.5 is NIST's 0.25 on each side."""
COUNTS = (1, 2, 2, 3, 4, 6)
FIRST_SEED = 100
"""The thresholds were chosen on lower seeds."""
BLOCK = 5 * RATE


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


def diarize(audio, count):
    diarizer = Diarizer(count)
    for start in range(0, len(audio), BLOCK):
        diarizer.add(audio[start : start + BLOCK])
    return diarizer.finish()


def both_ways(audio, count):
    """Turns with the count and without, and the CPU time of a run. The model runs only once."""
    activities, activity = [], Segmenter.activity

    def remember(segmenter, window):
        activities.append(activity(segmenter, window))
        return activities[-1]

    began = time.process_time()
    with mock.patch.object(Segmenter, "activity", remember):
        free = diarize(audio, None)
    cpu_s = time.process_time() - began
    with mock.patch.object(Segmenter, "activity", side_effect=activities):
        return diarize(audio, count), free, cpu_s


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
    print("| File | Seconds | Speakers | DER, count given | DER, no count | Found | CPU s per s |")
    for name, audio, reference in files:
        seconds, count = len(audio) / RATE, len({speaker for *_, speaker in reference})
        given, free, cpu_s = both_ways(audio, count)
        cells = [name, round(seconds), count]
        cells += [errors(reference, turns, seconds) for turns in (given, free)]
        cells += [len({speaker for *_, speaker in free}), f"{cpu_s / seconds:.3f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()

"""Real recordings: a folder of sets, each with a `manifest.tsv` of file, speaker and reference."""

import csv
from dataclasses import dataclass, replace
from itertools import cycle, groupby

import jiwer
import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from tests.rig.sound import read_audio
from yazses.audio.samples import lull

RATE = 16_000
_english, _basic = EnglishTextNormalizer(), BasicTextNormalizer()


@dataclass
class Recording:
    name: str
    speaker: str
    reference: str
    audio: np.ndarray
    language: str = "en"

    @property
    def seconds(self):
        return len(self.audio) / RATE

    def normalized(self, text):
        return (_english if self.language == "en" else _basic)(text).strip(" .")


def load(folder):
    with (folder / "manifest.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        Recording(
            row["file"], row.get("speaker", ""), row["reference"], read_audio(folder / row["file"])
        )
        for row in rows
    ]


def speech_end(audio):
    """The earlier of where Silero hears speech end, and the last 20 ms within 30 dB of the peak."""
    spans = get_speech_timestamps(audio, VadOptions(speech_pad_ms=0, min_silence_duration_ms=100))
    frames = audio[: spans[-1]["end"] // 320 * 320].reshape(-1, 320)
    power = (frames**2).mean(axis=1)
    return (np.flatnonzero(power > power.max() / 1000)[-1] + 1) * 320


def trimmed(recordings):
    return [replace(each, audio=each.audio[: speech_end(each.audio)]) for each in recordings]


def noisy(recordings, noises, snr_db=10):
    mixed = []
    for each, noise in zip(recordings, cycle(noises)):
        rain = np.resize(noise.audio, len(each.audio))
        gain = np.sqrt((each.audio**2).mean() / (rain**2).mean() / 10 ** (snr_db / 10))
        mixed.append(replace(each, audio=(each.audio + gain * rain).astype(np.float32)))
    return mixed


def joined(recordings, seconds=60):
    """One long dictation for each speaker. It has the name of its last sentence."""
    long = []
    for speaker, group in groupby(recordings, lambda each: each.speaker):
        parts = []
        for each in group:
            if sum(part.seconds for part in parts) + each.seconds > seconds:
                break
            parts.append(each)
        reference = " ".join(part.reference for part in parts)
        audio = np.concatenate([part.audio for part in parts])
        long.append(Recording(parts[-1].name, speaker, reference, audio))
    return long


def _normalized(recordings, texts):
    pairs = zip(recordings, texts, strict=True)
    return [(each.normalized(each.reference), each.normalized(text)) for each, text in pairs]


def word_error(recordings, texts):
    """In percent, pooled, after Whisper's normaliser for the language."""
    return 100 * jiwer.wer(*map(list, zip(*_normalized(recordings, texts), strict=True)))


def count_right(recordings, texts):
    return sum(reference == text for reference, text in _normalized(recordings, texts))


def split(audio, longest_s):
    """Cut at quiet moments, until no part is longer than that."""
    if len(audio) < longest_s * RATE:
        return [audio]
    halves = np.split(audio, [lull(audio, len(audio) * 2 // 5, len(audio) * 3 // 5)])
    return [part for half in halves for part in split(half, longest_s)]

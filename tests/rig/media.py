"""Make media files from samples."""

import av
import numpy as np

from tests.rig.sound import read_audio, write_wav
from tests.rig.speech import model_folder, spoken
from yazses.recognition.engine import Cancel
from yazses.recognition.whisper.decoder import Options
from yazses.recognition.whisper.fast import FastWhisper

RATE = 16_000
CODECS = {
    "wav": ("wav", "pcm_s24le"),
    "flac": ("flac", "flac"),
    "mp3": ("mp3", "libmp3lame"),
    "m4a": ("ipod", "aac"),
    "ogg": ("ogg", "flac"),
    "opus": ("opus", "libopus"),
    "webm": ("webm", "libopus"),
    "mp4": ("mp4", "aac"),
    "mkv": ("matroska", "libopus"),
    "ts": ("mpegts", "mp2"),
    "weba": ("webm", "libopus"),
}
SENTENCES = [
    "Please move the settings into their own file.",
    "Then write down what changed, and why.",
    "Ask me before you delete anything.",
]


def samples(text, speaker="af_heart", rate=RATE, pause_s=0.0):
    return np.pad(read_audio(spoken(text, speaker), rate), (0, int(pause_s * rate)))


def talk(path, rounds):
    """About ten seconds a round. Returns the file, and what is said in it."""
    sound = np.concatenate([samples(each, pause_s=1) for each in SENTENCES])
    return write_wav(path, np.tile(sound, rounds), RATE), " ".join(SENTENCES * rounds)


def thinking(start, rest):
    """A phrase old enough to be cut, and then a sentence with a pause between its two parts."""
    before = [*SENTENCES, "Everything has to work on a fresh machine."]
    parts = [samples(each, pause_s=0.5) for each in before]
    sentence, decoder = samples(f"{start} {rest}"), FastWhisper(model_folder())
    return np.concatenate([*parts, paused(decoder, sentence, rest.split()[0], 1.5)])


def paused(decoder, sound, word, seconds):
    """With silence before the first `word`."""
    pieces = decoder.decode(sound, Options(timed=True), Cancel()).pieces
    at = next(piece.start for piece in pieces if piece.text == f" {word}")
    return np.insert(sound, int(at * RATE), np.zeros(int(seconds * RATE)))


def encode(path, channels, kind="wav", rate=48_000, starts_at_s=0, more_tracks=(), **options):
    """`channels` is [channel, sample], as is each further track, or None for a silent film."""
    container, codec = CODECS[kind]
    tracks = [] if channels is None else [channels, *more_tracks]
    with av.open(path, "w", format=container, options=options) as target:
        video = target.add_stream("mpeg4", rate=1) if kind in ("mp4", "mkv") else None
        layouts = [av.AudioLayout(f"{len(track)}c").name for track in tracks]
        streams = [target.add_stream(codec, rate=rate, layout=layout) for layout in layouts]
        if video:
            video.width = video.height = 16
            target.mux([*video.encode(av.VideoFrame(16, 16, "yuv420p")), *video.encode()])
        for track, layout, audio in zip(tracks, layouts, streams, strict=True):
            packed = np.asarray(track, np.float32).T.reshape(1, -1).copy()
            for start in range(0, packed.size, step := 4800 * len(track)):
                frame = av.AudioFrame.from_ndarray(packed[:, start : start + step], "flt", layout)
                frame.sample_rate, frame.pts = rate, starts_at_s * rate + start // len(track)
                target.mux(audio.encode(frame))
            target.mux(audio.encode())
    return path


def with_a_hole(path):
    """Overwrite the middle fifth of a file with zeros."""
    whole, fifth = path.read_bytes(), path.stat().st_size // 5
    path.write_bytes(whole[: 2 * fifth] + bytes(fifth) + whole[3 * fifth :])
    return path


def in_turn(*turns):
    """Each turn is a row's number and its samples. Return the rows, silent between their turns."""
    rows = range(max(row for row, _ in turns) + 1)
    return [np.concatenate([sound * (row == its) for its, sound in turns]) for row in rows]

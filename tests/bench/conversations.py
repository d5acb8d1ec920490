"""Conversations with known turns, built from recordings of one speaker each."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from tests.rig import speech
from tests.rig.sound import read_audio

RATE = 16_000
VOICES = ("af_heart", "am_michael", "bf_emma", "bm_george", "af_sarah", "am_puck")
STRIDE = 8


def synthesised(sentences):
    """Audio by voice. No two voices say the same."""
    return {
        voice: [read_audio(speech.spoken(text, voice)) for text in sentences[index::STRIDE]]
        for index, voice in enumerate(VOICES)
    }


def phrases(recordings):
    """The stretches of speech between pauses, all at one loudness."""
    options = VadOptions(speech_pad_ms=30, min_silence_duration_ms=200)
    found = [
        audio[span["start"] : span["end"]]
        for audio in recordings
        for span in get_speech_timestamps(audio, options)
    ]
    gain = 0.05 / np.concatenate(found).std()
    return [phrase * gain for phrase in found]


def conversation(phrases_by_speaker, count, seed, *, in_a_room=False):
    """Audio, and its (start, end, speaker). No phrase is used twice, and some turns overlap."""
    random = np.random.default_rng(seed)
    names = random.choice(sorted(phrases_by_speaker), count, replace=False)
    left = {str(name): list(phrases_by_speaker[name]) for name in names}
    placed, now, speaker = [], 0.5, None
    while others := [name for name in left if left[name] and (name != speaker or count == 1)]:
        speaker = others[random.integers(len(others))]
        for _ in range(min(random.geometric(0.45), len(left[speaker]))):
            phrase = left[speaker].pop(0) * random.uniform(0.7, 1.4)
            placed.append((now, phrase, speaker))
            now += len(phrase) / RATE + random.uniform(0.1, 0.4)
        now = max(placed[-1][0] + 0.3, now + random.uniform(-0.7, 0.7))
    audio = np.zeros(int((now + 30) * RATE))
    for start, phrase, _ in placed:
        audio[int(start * RATE) :][: len(phrase)] += phrase
    turns = [(start, start + len(phrase) / RATE, name) for start, phrase, name in placed]
    audio = audio[: int((max(end for _, end, _ in turns) + 0.5) * RATE)]
    if in_a_room:
        audio = _reverberant(audio, random)
    hiss = random.normal(0, audio.std() * (0.05 if in_a_room else 0.003), len(audio))
    return (audio + hiss).astype(np.float32), turns


def _reverberant(audio, random, decay_s=0.4):
    seconds = np.arange(int(decay_s * RATE)) / RATE
    echo = random.normal(0, 0.02, len(seconds)) * 1e-3 ** (seconds / decay_s)
    echo[0] = 1
    size = 1 << (len(audio) + len(echo)).bit_length()
    return np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(echo, size))[: len(audio)]

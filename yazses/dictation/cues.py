"""The sounds that say what the microphone is doing. As pure tones, they never pass for speech."""

import numpy as np

from yazses.desktop.sound import PLAYBACK_RATE, Sound
from yazses.dictation.states import Cue

PITCHES_HZ = {Cue.LIVE: (1320,), Cue.DONE: (990,), Cue.CANCELLED: (660, 495)}
NOTE_S = 0.06
LOUDNESS = 0.15


def sound_of(cue: Cue) -> Sound:
    return _notes(PITCHES_HZ[cue], NOTE_S)


def chime(*, asks: bool) -> Sound:
    """Two rising notes say that an agent has finished, and three that it is asking."""
    return _notes((660, 880, 1100) if asks else (660, 880), 2 * NOTE_S)


def _notes(pitches_hz: tuple[int, ...], each_s: float) -> Sound:
    times = np.arange(round(PLAYBACK_RATE * each_s)) / PLAYBACK_RATE
    envelope = LOUDNESS * np.hanning(len(times))
    notes = [envelope * np.sin(2 * np.pi * pitch * times) for pitch in pitches_hz]
    return np.concatenate(notes).astype(np.float32)

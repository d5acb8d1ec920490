"""The sounds that say what the microphone is doing. As pure tones, they never pass for speech."""

import numpy as np

from yazses.desktop.sound import PLAYBACK_RATE, Sound
from yazses.dictation.states import Cue

PITCHES_HZ = {Cue.LIVE: (1320,), Cue.DONE: (990,), Cue.CANCELLED: (660, 495)}
NOTE_S = 0.06
LOUDNESS = 0.15


def sound_of(cue: Cue) -> Sound:
    times = np.arange(round(PLAYBACK_RATE * NOTE_S)) / PLAYBACK_RATE
    envelope = LOUDNESS * np.hanning(len(times))
    notes = [envelope * np.sin(2 * np.pi * pitch * times) for pitch in PITCHES_HZ[cue]]
    return np.concatenate(notes).astype(np.float32)

"""Thirty synthesised sounds with no words in them: ten kinds, each at three pitches."""

import numpy as np

from tests.rig.recordings import RATE, Recording

TIMES = np.arange(3 * RATE) / RATE


def _hiss(low, high):
    spectrum = np.fft.rfft(np.random.default_rng(int(low)).normal(size=len(TIMES)))
    hertz = np.fft.rfftfreq(len(TIMES), 1 / RATE)
    return np.fft.irfft(spectrum * ((low < hertz) & (hertz < high)))


def _tone(hertz, overtones=1, resonances=()):
    """With the resonances of a vowel, it is as near to a voice as a machine or an animal comes."""
    hertz = np.broadcast_to(hertz, TIMES.shape)
    phase, sound = 2 * np.pi * np.cumsum(hertz) / RATE, 0
    for number in range(1, overtones + 1):
        gain = 1 + sum(9 / (1 + ((number * hertz - each) / 80) ** 2) for each in resonances)
        sound += gain * np.sin(number * phase) / number
    return sound


def _strokes(every_s, lasting_s):
    return np.exp(-(TIMES % every_s) / lasting_s)


def _swell(at_s, lasting_s):
    return np.exp(-(((TIMES - at_s) / lasting_s) ** 2))


KINDS = {
    "fan": lambda pitch: _hiss(30, 900 * pitch) + _tone(100 * pitch, 3) / 9,
    "typing": lambda pitch: _hiss(800 * pitch, 7000) * _strokes(0.17 / pitch, 0.004),
    "knocking": lambda pitch: _tone(90 * pitch, 4) * _strokes(0.3, 0.025),
    "breath": lambda pitch: _hiss(400 * pitch, 2200 * pitch) * _swell(1.5, 0.5),
    "cough": lambda pitch: (
        (4 * _hiss(200, 3000) + _tone(140 * pitch, 12, (600, 1200)) / 6)
        * (_swell(1, 0.07) + _swell(1.35, 0.09))
    ),
    "whistle": lambda pitch: _tone(pitch * (1100 + 300 * np.sin(5 * TIMES))) * _swell(1.5, 0.8),
    "ringing": lambda pitch: (_tone(440 * pitch) + _tone(480 * pitch)) * (TIMES % 1 < 0.6),
    "melody": lambda pitch: (
        _tone(200 * pitch * 2 ** (TIMES // 0.25 * 7 % 12 / 12), 8) * _strokes(0.25, 0.2)
    ),
    "creak": lambda pitch: _tone(pitch * (60 + 25 * TIMES), 40, (900, 2100)) * _swell(1.5, 0.4),
    "mew": lambda pitch: (
        _tone(pitch * (250 + 120 * _swell(1.3, 0.25)), 10, (800, 1500)) * _swell(1.4, 0.3)
    ),
}


def noises():
    made = {
        f"{kind}-{pitch}": make(pitch) for kind, make in KINDS.items() for pitch in (0.7, 1, 1.6)
    }
    return [
        Recording(name, "", "", (sound / abs(sound).max() / 2).astype(np.float32))
        for name, sound in made.items()
    ]

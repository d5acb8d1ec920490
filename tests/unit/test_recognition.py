"""When the open phrase is read, and how much of it. The voice detector is the real one."""

import anyio
import numpy as np
import pytest
from faster_whisper import decode_audio

from yazses.cli.doctor.sound import SAMPLE
from yazses.core.evidence import Reading
from yazses.core.microphone.terms import Fate, Purpose
from yazses.daemon.clip import Clip
from yazses.daemon.recognition import Recognition
from yazses.speech.audio import RATE
from yazses.speech.stream import Transcript


class Recognizer:
    def __init__(self, log_chance):
        self.log_chance, self.afresh_at = log_chance, []

    def read(self, audio, hint, interrupt):
        if not hint.settled:
            self.afresh_at.append(len(audio) / RATE)
        return Reading("Words.", self.log_chance, memory=object())


@pytest.mark.parametrize(("log_chance", "is_read_afresh"), [(-0.1, False), (-0.6, True)])
def test_a_long_phrase_is_read_afresh_only_in_doubt(log_chance, is_read_afresh):
    recognizer = Recognizer(log_chance)

    async def dictate():
        clip, sample = Clip(1, next(iter(Purpose))), decode_audio(str(SAMPLE))
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(Recognition(clip, Transcript("en"), recognizer, None, None).run)
            for block in np.split(np.resize(sample[: 2 * RATE], 16 * RATE), 100):
                clip.add(block)
                await anyio.sleep(0.01)
            clip.release(Fate.DROP)
            clip.end()

    anyio.run(dictate)
    assert any(3 < seconds < 10 for seconds in recognizer.afresh_at)
    assert any(seconds > 10.1 for seconds in recognizer.afresh_at) == is_read_afresh

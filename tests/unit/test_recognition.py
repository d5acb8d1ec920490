"""When the open phrase is read, and how much of it. The voice detector is the real one."""

from itertools import pairwise

import anyio
import numpy as np
import pytest

from tests.rig.sound import read_audio
from yazses.cli.doctor.sound import SAMPLE
from yazses.core.evidence import Reading
from yazses.core.microphone.terms import Fate, Purpose
from yazses.daemon import recognition
from yazses.daemon.clip import Clip
from yazses.daemon.recognition import Recognition
from yazses.speech.audio import RATE
from yazses.speech.stream import Transcript


class Recognizer:
    def __init__(self, log_chance, remembers_s):
        self.log_chance, self.remembers_s, self.afresh_at = log_chance, remembers_s, []

    def read(self, audio, hint, interrupt):
        if not hint.settled:
            self.afresh_at.append(len(audio) / RATE)
        memory = object() if len(audio) / RATE < self.remembers_s else None
        return Reading("Words.", self.log_chance, memory=memory)


@pytest.fixture
def afresh_at(monkeypatch):
    """The seconds at which 16 s of speech are read afresh, on a processor with this load."""

    def run(log_chance, load, fate=Fate.DROP, remembers_s=60):
        recognizer = Recognizer(log_chance, remembers_s)

        async def dictate():
            clip, sample = Clip(1, next(iter(Purpose))), read_audio(SAMPLE)
            monkeypatch.setattr(recognition, "process_time", lambda: 1000 + load * clip.seconds)
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(Recognition(clip, Transcript("en"), recognizer, None, None).run)
                for block in np.split(np.resize(sample[: 2 * RATE], 16 * RATE), 100):
                    clip.add(block)
                    await anyio.sleep(0.01)
                clip.release(fate)
                clip.end()

        anyio.run(dictate)
        return recognizer.afresh_at

    return run


@pytest.mark.parametrize(("log_chance", "is_read_afresh"), [(-0.1, False), (-0.6, True)])
def test_a_long_phrase_is_read_afresh_only_in_doubt(afresh_at, log_chance, is_read_afresh):
    times = afresh_at(log_chance, load=0.3)
    assert any(3 < seconds < 10 for seconds in times)
    assert any(seconds > 10.1 for seconds in times) == is_read_afresh


@pytest.mark.parametrize(("load", "is_seldom"), [(0.3, False), (0.6, True)])
def test_a_strained_processor_reads_afresh_only_when_the_phrase_has_doubled(
    afresh_at, load, is_seldom
):
    times = [seconds for seconds in afresh_at(-0.6, load) if seconds > 3]
    assert len(times) > 1
    assert all(later > 1.9 * earlier for earlier, later in pairwise(times)) == is_seldom


@pytest.mark.parametrize(("log_chance", "is_exact"), [(-0.35, False), (-0.6, True)])
def test_only_an_unsure_guess_is_read_afresh_after_the_release(afresh_at, log_chance, is_exact):
    assert (afresh_at(log_chance, load=0.6, fate=Fate.DELIVER)[-1] > 15.5) == is_exact


def test_a_guess_that_fell_back_to_the_full_window_is_not_read_again(afresh_at):
    assert afresh_at(-0.6, load=0.6, fate=Fate.DELIVER, remembers_s=15.95)[-1] < 15.5

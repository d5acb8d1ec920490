"""When Whisper decodes the open phrase, and how much of it. The voice detector is the real one."""

from itertools import pairwise

import anyio
import numpy as np
import pytest

from tests.rig.sound import read_audio
from yazses.audio.samples import RATE
from yazses.cli.doctor.sound import SAMPLE
from yazses.config.schema import Settings
from yazses.dictation.clip import Clip
from yazses.dictation.states import Disposition, Purpose
from yazses.recognition import loop
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.whisper.decoder import Hypothesis
from yazses.recognition.whisper.session import Whisper


class Decoder:
    languages = ("en",)

    def __init__(self, log_probability, remembers_s):
        self.log_probability, self.remembers_s, self.afresh_at = log_probability, remembers_s, []

    def decode(self, audio, hint, interrupt):
        if not hint.settled:
            self.afresh_at.append(len(audio) / RATE)
        memory = object() if len(audio) / RATE < self.remembers_s else None
        return Hypothesis("Words.", self.log_probability, memory=memory)


@pytest.fixture
def afresh_at(monkeypatch):
    """The seconds at which 16 s of speech are read afresh, on a processor with this load."""

    def run(log_probability, load, disposition=Disposition.DROP, remembers_s=60):
        decoder = Decoder(log_probability, remembers_s)

        async def dictate():
            clip, sample = Clip(1, Purpose.DICTATION, Settings()), read_audio(SAMPLE)
            monkeypatch.setattr(loop, "process_time", lambda: 1000 + load * clip.seconds)
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(PhraseLoop(clip, clip.transcript, Whisper(decoder)).run)
                for block in np.split(np.resize(sample[: 2 * RATE], 16 * RATE), 100):
                    clip.add(block)
                    await anyio.sleep(0.01)
                clip.release(disposition)
                clip.end()

        anyio.run(dictate)
        return decoder.afresh_at

    return run


@pytest.mark.parametrize(("log_probability", "is_read_afresh"), [(-0.1, False), (-0.6, True)])
def test_a_long_phrase_is_read_afresh_only_in_doubt(afresh_at, log_probability, is_read_afresh):
    times = afresh_at(log_probability, load=0.3)
    assert any(3 < seconds < 10 for seconds in times)
    assert any(seconds > 10.1 for seconds in times) == is_read_afresh


@pytest.mark.parametrize(("load", "is_seldom"), [(0.3, False), (0.6, True)])
def test_a_strained_processor_reads_afresh_only_when_the_phrase_has_doubled(
    afresh_at, load, is_seldom
):
    times = [seconds for seconds in afresh_at(-0.6, load) if seconds > 3]
    assert len(times) > 1
    assert all(later > 1.9 * earlier for earlier, later in pairwise(times)) == is_seldom


@pytest.mark.parametrize(("log_probability", "is_exact"), [(-0.35, False), (-0.6, True)])
def test_only_an_unsure_draft_is_read_afresh_after_the_release(
    afresh_at, log_probability, is_exact
):
    assert (
        afresh_at(log_probability, load=0.6, disposition=Disposition.DELIVER)[-1] > 15.5
    ) == is_exact


def test_a_draft_that_fell_back_to_the_full_window_is_not_read_again(afresh_at):
    assert afresh_at(-0.6, load=0.6, disposition=Disposition.DELIVER, remembers_s=15.95)[-1] < 15.5

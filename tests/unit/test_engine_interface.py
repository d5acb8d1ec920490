"""An engine with none of Whisper's habits: no cache, no prompts, and no score for silence."""

import anyio
import numpy as np
import pytest

from tests.rig.recognising import transcribe
from tests.rig.sound import read_audio
from yazses.audio.phrasing import frames
from yazses.audio.recording import Recording
from yazses.audio.samples import RATE
from yazses.cli.doctor.sound import SAMPLE
from yazses.recognition.engine import Context, Result, Traits
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.transcript import Transcript


class PlainEngine:
    def __init__(self, longest_phrase_s=60):
        self.traits, self.fed_s = Traits(["en"], longest_phrase_s), []
        self.result = Result("Words.")

    def open(self, context):
        return PlainSession(self)


class PlainSession:
    """It decodes when the speaker has clearly stopped, or else at the end."""

    def __init__(self, engine):
        self._engine, self._decoded = engine, None

    def wants_update(self, progress):
        return progress.quiet_frames >= frames(0.2) and progress.phrase != self._decoded

    def update(self, speech, cancel):
        return self.finish(speech, cancel).text

    def finish(self, speech, cancel):
        if speech.phrase != self._decoded:
            self._engine.fed_s.append(len(speech.samples) / RATE)
            self._decoded = speech.phrase
        return self._engine.result


def talk(seconds):
    """Speech with no pause in it. The voice detector is the real one."""
    return np.resize(read_audio(SAMPLE)[RATE // 4 : RATE * 3 // 4], seconds * RATE)


@pytest.mark.parametrize("silence_s", [0, 0.3])
async def test_a_phrase_of_20_s_is_fed_to_it_once(silence_s):
    engine, transcript = PlainEngine(), Transcript(Context("en"))
    recording = Recording(live=True)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(PhraseLoop(recording, transcript, engine).run)
        for block in np.array_split(np.pad(talk(20), (0, int(silence_s * RATE))), 200):
            recording.add(block)
            await anyio.wait_all_tasks_blocked()
        recording.released = True
        recording.end()
    assert transcript.text == "Words."
    assert engine.fed_s == [pytest.approx(20, abs=0.3)]


async def test_no_phrase_is_longer_than_the_engine_can_take():
    engine, recording = PlainEngine(longest_phrase_s=8), Recording()
    loop = PhraseLoop(recording, Transcript(Context("en")), engine, hear_seams=False)
    recording.add(talk(20))
    recording.end()
    await loop.run()
    assert max(engine.fed_s) <= 8 and sum(engine.fed_s) == pytest.approx(20, abs=0.3)


def test_the_engine_decides_what_is_speech():
    engine = PlainEngine()
    engine.result = Result("Thank you.", is_speech=False)
    assert transcribe(engine, talk(2)).text == ""

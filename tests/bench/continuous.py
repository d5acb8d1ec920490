"""Continuous dictation at length. The daemon's real parts run here, and are fed as fast as they go.

The model, the voice detector and the cutting are real. The microphone and the keyboard are not.
"""

import contextlib
import random
import sys
import tempfile
from itertools import cycle
from unittest import mock

import anyio
import jiwer
import numpy as np
import psutil

from tests.bench.dictating import row
from tests.rig import recordings, simulation
from tests.rig.recordings import RATE
from tests.rig.speech import DATA_HOME
from yazses.config import schema
from yazses.daemon import main
from yazses.recognition.parakeet.session import ParakeetSession

HOUR_S, NOISE_S = 3600, 600
BLOCK = 1024
SETTINGS = schema.Settings(
    hotkey=schema.Hotkey(idle_seconds=3600),
    feedback=schema.Feedback(cues=False, notifications=False),
    text=schema.TextSettings(cleanup=False),
)


def speech(folder, every):
    """Sentences follow each other after 0.6 to 1.4 s, so that many begin just as a clip is cut."""
    chance, said, sounds = random.Random(0), [], []
    for clip in cycle(recordings.trimmed(recordings.load(folder / "english"))):
        pause = np.zeros(int(chance.uniform(0.6, 1.4) * RATE), np.float32)
        said.append(clip)
        sounds += [clip.audio[speech_start(clip.audio) :], pause]
        if (seconds := sum(map(len, sounds)) / RATE) >= HOUR_S / every:
            break
    typed, dictations, memory = anyio.run(_listen, sounds)
    name = f"{seconds / 60:.0f} minutes of continuous speech"
    references = [clip.normalized(clip.reference).split() for clip in said]
    heard = said[0].normalized(typed)
    result = jiwer.process_words(" ".join(" ".join(each) for each in references), heard)
    row(f"Word error in {name}", f"{100 * result.wer:.1f}% in {dictations} dictations", "")
    lost, doubled = _at_the_pauses(references, result)
    row(f"Words lost and doubled at its {len(said) - 1} pauses", f"{lost} and {doubled}", 0)
    quarters = ", ".join(f"{np.median(each) / 1e6:.0f}" for each in np.array_split(memory, 4))
    row("Resident memory in each quarter of it", f"{quarters} MB", "flat")


def sounds(folder, every):
    chance, noises = random.Random(0), recordings.load(folder / "nonspeech")
    played = []
    while (seconds := sum(map(len, played)) / RATE) < NOISE_S / every:
        for noise in chance.sample(noises, len(noises)):
            pause = np.zeros(int(chance.uniform(0, 1.5) * RATE), np.float32)
            played += [noise.audio * np.float32(chance.uniform(0.3, 1)), pause]
    typed, _, _ = anyio.run(_listen, played)
    row(f"Typed in {seconds / 60:.0f} minutes of sounds with no speech", repr(typed), "nothing")


def speech_start(audio):
    return recordings.get_speech_timestamps(audio)[0]["start"]


def _at_the_pauses(references, result):
    """Count first and last words that are missing, and words that are repeated at a join."""
    joins = set(np.cumsum([len(each) for each in references]))
    [heard], [wanted], lost, doubled = result.hypotheses, result.references, 0, 0
    for it in result.alignments[0]:
        start, end = it.ref_start_idx, it.ref_end_idx
        if it.type == "delete" and joins & set(range(start, end + 1)):
            lost += end - start
            around = heard[max(0, it.hyp_start_idx - 3) : it.hyp_start_idx + 3]
            print("lost", wanted[start:end], "from", around, file=sys.stderr)
        elif it.type == "insert" and joins & {start - 1, start, start + 1}:
            around = wanted[max(0, start - 1) : start + 1]
            doubled += sum(word in around for word in heard[it.hyp_start_idx : it.hyp_end_idx])
    return lost, doubled


async def _listen(sounds):
    microphone, devices, memory = simulation.Microphone(), simulation.Devices(), []
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        folders = {"XDG_DATA_HOME": str(DATA_HOME), "XDG_CONFIG_HOME": home}
        stack.enter_context(mock.patch.dict("os.environ", folders))
        stack.enter_context(mock.patch.object(main, "Microphone", lambda _: microphone))
        stack.enter_context(mock.patch.object(main, "Devices", lambda *_: devices))
        # Drafts are for the eye, and would take most of the time.
        stack.enter_context(mock.patch.object(ParakeetSession, "wants_update", lambda *_: False))
        main.system.memory.share_one_heap()
        async with anyio.create_task_group() as tasks:
            parts = main.Daemon(SETTINGS, tasks)
            await parts.transcriber.load()
            tasks.start_soon(parts.recorder.run)
            parts.coordinator.record("continuous")
            await parts.events.until(object, lambda: parts.recorder.is_open)
            for sound in sounds:
                for start in range(0, len(sound), BLOCK):
                    microphone.on_block(sound[None, start : start + BLOCK])
                    await anyio.sleep(0.001)
                    while parts.pipeline.pending:  # An empty block shows that the device lives.
                        microphone.on_block(sound[None, :0])
                        await anyio.sleep(0.01)
                memory.append(psutil.Process().memory_info().rss)
            assert parts.coordinator.holding
            await parts.coordinator.finish()
            tasks.cancel_scope.cancel()
    return devices.typed, len(parts.history.entries), memory

"""The daemon's real parts in this process, on a clock that tests turn, among fake devices.

A word is a number: it is spoken as that constant level, and recognised as `w7`.
"""

import asyncio
import contextlib
import selectors
from unittest import mock

import anyio
import anyio.lowlevel
import numpy as np

from yazses.actions import Target, Window
from yazses.audio import recording
from yazses.audio.samples import FRAME, RATE
from yazses.daemon import main
from yazses.desktop.keyboard import Obstacle, Sent
from yazses.faults import Fault, YazsesError
from yazses.recognition.whisper.decoder import Hypothesis
from yazses.recognition.whisper.session import Whisper, WhisperSession

LEVELS = 1024


class Clock(selectors.DefaultSelector):
    """Where a loop would wait, time jumps, or the loop stops."""

    def __init__(self):
        super().__init__()
        self.now = self._until = 0.0
        self.loop = asyncio.SelectorEventLoop(self)
        self.loop.time = lambda: self.now

    def run(self, seconds=0.0):
        self._until = self.now + seconds
        self.loop.run_forever()

    def select(self, timeout=None):
        if timeout is None or self.now + timeout > self._until:
            self.now = self._until
            self.loop.stop()
        else:
            self.now += timeout
        return []


class Microphone:
    plugged, on_block, rate = True, None, RATE

    def check(self):
        if not self.plugged:
            raise YazsesError(Fault.NO_MICROPHONE)

    def open(self, on_block):
        self.check()
        assert not self.on_block, "opened twice"
        self.on_block = on_block
        return self.rate

    def is_superseded(self):
        return False

    def close(self):
        self.on_block = None

    def hear(self, word, frames):
        if self.on_block and self.plugged:
            self.on_block(np.full((1, frames * FRAME), word / LEVELS, np.float32))

    def unplug(self):
        self.plugged = False
        if self.on_block:
            self.on_block(None)

    async def run(self):
        while True:
            await anyio.sleep(4 * FRAME / RATE)
            self.hear(0, frames=4)


class Detector:
    VOICE = 1.0
    _unscored = np.zeros(0)

    def score(self, audio):
        audio = np.concatenate([self._unscored, audio])
        whole, self._unscored = np.split(audio, [len(audio) // FRAME * FRAME])
        return [self.VOICE if level else 0.0 for level in whole[::FRAME]]


class Decoder:
    """It stands behind Whisper's own sessions, so drafts come at their real times."""

    languages = ("en",)

    def __init__(self):
        self.decodes, self.may_finish = 0, asyncio.Event()
        self.may_finish.set()

    def decode(self, audio, hint, interrupt):
        self.decodes += 1
        levels = dict.fromkeys(round(level * LEVELS) for level in audio[::FRAME])
        return Hypothesis(" ".join(f"w{word}" for word in levels if word))


class Devices:
    typed, window = "", 1

    async def call(self, action):
        await anyio.sleep(0.01)
        return action(Keyboard(self))

    async def focus(self):
        return await self.call(lambda keyboard: keyboard.focus())


class Keyboard:
    sees_focus = sees_keys = True

    def __init__(self, devices):
        self._devices = devices

    def focus(self):
        return Target(self._devices.window)

    def behind(self, target):
        return Window()

    def can_paste(self):
        return False

    def send(self, strokes, target):
        if target.window != self._devices.window:
            return Sent(0, Obstacle.FOCUS_MOVED)
        self._devices.typed += "".join(stroke.key for stroke in strokes)
        return Sent(len(strokes))


class VoicePlayer:
    def __init__(self):
        self.works, self.labels, self._stop = True, [], None

    @property
    def sounding(self):
        return bool(self._stop and not self._stop.is_set())

    async def prepare(self, fixed):
        await anyio.lowlevel.checkpoint()
        return fixed

    def unload_if_unwanted(self):
        pass

    async def speak(self, label, text, stop, on_sound):
        await anyio.lowlevel.checkpoint()
        if not self.works:
            raise YazsesError(Fault.NO_SPEAKER)
        assert not self.sounding, "two voices at once"
        if not stop.is_set():
            self._stop = stop
            self.labels.append(label)
            on_sound()
        try:
            with anyio.move_on_after(0.5):
                while not stop.is_set():  # noqa: ASYNC110  It is a thread's event.
                    await anyio.sleep(0.02)
        finally:
            stop.set()


class Simulation:
    def __init__(self, settings):
        self.clock, self.decoder = Clock(), Decoder()
        self.microphone, self.devices, self.player = Microphone(), Devices(), VoicePlayer()
        self._tasks, self._patches = [], contextlib.ExitStack()
        for owner, name, fake in (
            (main, "Microphone", lambda _: self.microphone),
            (recording, "VoiceDetector", Detector),
            (main, "Devices", lambda *_: self.devices),
            (main, "VoicePlayer", lambda _: self.player),
            (anyio.to_thread, "run_sync", self._instead_of_a_thread),
        ):
            self._patches.enter_context(mock.patch.object(owner, name, fake))
        self.start(self._serve(settings))
        self.run()

    def start(self, coroutine):
        """It begins at the next `run`, in the same turn of the loop as all others."""
        self._tasks.append(task := self.clock.loop.create_task(coroutine))
        return task

    def run(self, seconds=0.0):
        self.clock.run(seconds)
        for task in [task for task in self._tasks if task.done()]:
            self._tasks.remove(task)
            task.result()

    def close(self):
        with self._patches, contextlib.closing(self.clock.loop):
            self.decoder.may_finish.set()
            for task in self._tasks:
                task.cancel()
            self.clock.run(1)

    async def _serve(self, settings):
        async with anyio.create_task_group() as tasks:
            self.parts = main.Daemon(settings, tasks)
            self.parts.transcriber.engine = Whisper(self.decoder)
            self.asker, self.on_input = self.parts.asker, self.parts.events.publish
            tasks.start_soon(self.parts.recorder.run)
            tasks.start_soon(self.microphone.run)

    async def _instead_of_a_thread(self, function, *arguments, abandon_on_cancel=False, **_):
        await anyio.lowlevel.checkpoint()
        with anyio.CancelScope(shield=not abandon_on_cancel):
            if isinstance(getattr(function, "__self__", None), WhisperSession):
                await self.decoder.may_finish.wait()
            await anyio.lowlevel.checkpoint()
            return function(*arguments)

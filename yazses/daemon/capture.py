"""Feed the open clip from the microphone, which is open only while it has to be."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from functools import lru_cache

import anyio
from anyio import to_thread

from yazses.changes import Changes
from yazses.config import schema
from yazses.core.faults import Fault, YazsesError
from yazses.core.microphone.terms import DeviceLost, Event, Live
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.desktop.microphone import BLOCK_S, Block, Microphone
from yazses.speech.audio import Audio, Resampler

RETRY_S = 2
STALLED_S = 4
"""A Bluetooth headset can take three seconds to give its first sound."""


class Capture:
    def __init__(
        self, settings: schema.Audio, feedback: Feedback, report: Callable[[Event], None]
    ) -> None:
        self._microphone = Microphone(settings.device)
        self._feedback = feedback
        self._report = report
        self._preroll: deque[Audio] = deque(maxlen=math.ceil(settings.preroll_ms / 1e3 / BLOCK_S))
        # One that is dropped keeps FFmpeg's threads until a full garbage collection.
        self._resampler_for = lru_cache(maxsize=1)(Resampler)
        self._changes = Changes()
        self._clip: Clip | None = None
        self.is_open = False

    def start(self, clip: Clip, *, with_preroll: bool) -> None:
        if not with_preroll:
            self._preroll.clear()
        if self._clip:  # The one before was still waiting for its last word.
            self.stop(self._clip)
        self._clip = clip
        self._changes.announce()

    def stop(self, clip: Clip) -> None:
        if self._clip is clip:
            self._clip = None
            clip.end()

    async def check(self) -> None:
        if self.is_open:  # A bare sound card would refuse to be opened twice.
            return
        try:
            await to_thread.run_sync(self._microphone.check)
        except YazsesError as error:
            self._feedback.lacks("microphone", error)
        else:
            self._feedback.has("microphone")

    async def run(self) -> None:
        while True:
            if self._wanted:
                await self._record_or_report()
            with anyio.move_on_after(RETRY_S if "microphone" in self._feedback.missing else None):
                await self._changes.until(lambda: self._clip)
            if not self._wanted:
                await self.check()

    @property
    def _wanted(self) -> bool:
        return bool(self._clip or self._preroll.maxlen)

    async def _record_or_report(self) -> None:
        try:
            await self._record()
        except YazsesError as error:
            self._preroll.clear()
            if clip := self._clip:
                self._feedback.missing.pop("microphone", None)  # Say it again: they just tried.
                self._report(DeviceLost(clip.number))
                self.stop(clip)
            self._feedback.lacks("microphone", error)

    async def _record(self) -> None:
        loop = asyncio.get_running_loop()
        blocks: asyncio.Queue[Block | None] = asyncio.Queue()

        def on_block(block: Block | None) -> None:
            loop.call_soon_threadsafe(blocks.put_nowait, block)

        resampler = self._resampler_for(await to_thread.run_sync(self._microphone.open, on_block))
        self._set_open(True)
        due = anyio.current_time() + STALLED_S
        try:
            while self._wanted:
                block = None
                with anyio.CancelScope(deadline=due):
                    block = await blocks.get()
                # After this process was stopped a block is waiting, but sound is missing.
                if block is None or anyio.current_time() > due:
                    raise YazsesError(Fault.MICROPHONE_LOST)
                due = anyio.current_time() + STALLED_S
                self._feedback.has("microphone")
                self._deliver(resampler.convert(block))
        finally:
            with anyio.CancelScope(shield=True):
                await to_thread.run_sync(self._microphone.close)
            self._set_open(False)

    def _set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._feedback.changes.announce()

    def _deliver(self, audio: Audio) -> None:
        if not (clip := self._clip):
            self._preroll.append(audio)
            return
        first = not clip.stream.samples
        while self._preroll:
            clip.add(self._preroll.popleft())
        clip.add(audio)
        if first:
            self._report(Live(clip.number))

"""Feed the open clip from the microphone, which is open only while it has to be."""

import asyncio
from functools import lru_cache

import anyio
import numpy as np
from anyio import to_thread

from yazses.audio.samples import RATE, Resampler, Samples
from yazses.changes import Changes
from yazses.config.current import Configuration
from yazses.desktop.microphone import Microphone
from yazses.desktop.sound import TIMEOUT_S, Block
from yazses.dictation.clip import Clip
from yazses.dictation.events import Events, MicrophoneToggled
from yazses.dictation.feedback import Feedback
from yazses.dictation.states import DeviceLost, Live
from yazses.faults import Fault, YazsesError

RETRY_S = 2
NO_SOUND: Samples = np.zeros(0, np.float32)


class Recorder:
    def __init__(
        self, config: Configuration, events: Events, feedback: Feedback, microphone: Microphone
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._one_check = anyio.CapacityLimiter(1)
        """A sound server turns away clients that come all at once."""
        self._microphone = microphone
        self._preroll = NO_SOUND
        # The resampler is reused: a dropped one keeps FFmpeg's threads until a full collection.
        self._resampler_for = lru_cache(maxsize=1)(Resampler)
        self._changes = Changes()
        self._clip: Clip | None = None
        self._looked_at = anyio.current_time()
        self.is_open = False
        self.is_paused = False
        """While the user has paused dictation, there is no pre-roll either."""

    def start(self, clip: Clip, *, with_preroll: bool) -> None:
        if not with_preroll:
            self.drop_preroll()
        if self._clip:  # The previous clip was still waiting for its last word.
            self.stop(self._clip)
        self._clip = clip
        self._changes.announce()

    def drop_preroll(self) -> None:
        self._preroll = NO_SOUND

    def stop(self, clip: Clip) -> None:
        if self._clip is clip:
            self._clip = None
            clip.end()

    def follow_settings(self) -> None:
        self.drop_preroll()
        self._microphone.device = self._config.settings.audio.device
        self._changes.announce()

    async def check(self) -> None:
        if self.is_open:  # A bare sound card would refuse to be opened twice.
            return
        try:
            await to_thread.run_sync(self._microphone.check, limiter=self._one_check)
        except YazsesError as error:
            self._feedback.lacks("microphone", error)
        else:
            self._feedback.has("microphone")

    async def run(self) -> None:
        while True:
            if self._wanted:
                await self._record_or_report()
            with anyio.move_on_after(RETRY_S if "microphone" in self._feedback.missing else None):
                if not self._clip:
                    await self._changes.next()
            if not self._wanted:
                await self.check()

    @property
    def _preroll_samples(self) -> int:
        return 0 if self.is_paused else self._config.settings.audio.preroll_ms * RATE // 1000

    @property
    def _wanted(self) -> bool:
        return bool(self._clip or self._preroll_samples)

    async def _record_or_report(self) -> None:
        try:
            while self._wanted:
                await self._record()
        except YazsesError as error:
            self._preroll = NO_SOUND
            if clip := self._clip:
                # The user just tried, so tell again.
                self._feedback.missing.pop("microphone", None)
                self._events.publish(DeviceLost(clip.number))
                self.stop(clip)
            self._feedback.lacks("microphone", error)

    async def _record(self) -> None:
        """Return when no sound is wanted, or when it should come from another microphone."""
        loop = asyncio.get_running_loop()
        blocks: asyncio.Queue[Block | None] = asyncio.Queue()

        def on_block(block: Block | None) -> None:
            loop.call_soon_threadsafe(blocks.put_nowait, block)

        resampler = self._resampler_for(await to_thread.run_sync(self._microphone.open, on_block))
        self._set_open(True)
        due = anyio.current_time() + TIMEOUT_S
        try:
            while self._wanted and not await self._superseded():
                block = None
                with anyio.CancelScope(deadline=due):
                    block = await blocks.get()
                # If this process was suspended, a block is waiting, but sound has been lost.
                if block is None or anyio.current_time() > due:
                    raise YazsesError(Fault.MICROPHONE_LOST)
                due = anyio.current_time() + TIMEOUT_S
                self._feedback.has("microphone")
                self._deliver(resampler.convert(block))
        finally:
            with anyio.CancelScope(shield=True):
                await to_thread.run_sync(self._microphone.close)
            self._set_open(False)

    async def _superseded(self) -> bool:
        """The pre-roll keeps a microphone open, so between holds it looks for a new default."""
        if self._clip or anyio.current_time() < self._looked_at + RETRY_S:
            return False
        self._looked_at = anyio.current_time()
        return await to_thread.run_sync(self._microphone.is_superseded) and not self._clip

    def _set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._events.publish(MicrophoneToggled())

    def _deliver(self, audio: Samples) -> None:
        if not (clip := self._clip):
            heard = np.concatenate([self._preroll, audio])
            self._preroll = heard[max(0, len(heard) - self._preroll_samples) :]
            return
        first = not clip.samples
        clip.add(np.concatenate([self._preroll, audio]))
        self._preroll = NO_SOUND
        if first:
            self._events.publish(Live(clip.number))

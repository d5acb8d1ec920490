"""Continuous dictation: end the clip at each pause, and know when to stop listening.

Each stretch of speech is an ordinary clip, so it is typed, obeyed and remembered as a hold is.
"""

import anyio

from yazses.actions import LOCK_SCREEN
from yazses.audio.phrasing import TRAIL, frames
from yazses.audio.samples import FRAME
from yazses.dictation import states as mic
from yazses.dictation.clip import Clip, Series
from yazses.dictation.coordinator import Coordinator
from yazses.dictation.devices import Devices
from yazses.dictation.events import Events, StateChanged
from yazses.dictation.feedback import Feedback
from yazses.faults import Fault, YazsesError

LONG_SPEECH_S, PAUSE_AFTER_LONG_SPEECH = 20, frames(0.45)
"""Someone who hardly pauses still sees their text arrive."""
CARRIED = frames(0.4)
"""The next clip starts with this much of the pause, as a word begins before it is detected."""
WATCH_EVERY_S = 0.25
GRACE_S = 3
"""A voice that starts just before the idle time is up gets this long to become words."""


class Continuous:
    def __init__(
        self, events: Events, feedback: Feedback, coordinator: Coordinator, devices: Devices
    ) -> None:
        self._events, self._feedback = events, feedback
        self._coordinator, self._devices = coordinator, devices

    @property
    def clip(self) -> Clip | None:
        """The open clip, while dictation is continuous."""
        is_on = getattr(self._coordinator.state, "trigger", None) is mic.Trigger.CONTINUOUS
        return self._coordinator.held_clip if is_on else None

    async def run(self) -> None:
        while True:
            await self._events.until(StateChanged, lambda: self.clip)
            assert self.clip
            self.clip.series = series = Series(anyio.current_time())
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._watch, self.clip, series)
                await self._cut_at_pauses(series)
                tasks.cancel_scope.cancel()

    async def _cut_at_pauses(self, series: Series) -> None:
        while (clip := self.clip) and clip.series is series:
            if series.is_over:
                self._coordinator.handle(mic.Cancel() if clip.has_voice else mic.Stop())
            elif series.target and _is_due(clip):
                self._coordinator.cut(clip)
                assert self.clip
                self.clip.series, self.clip.target = series, series.target
                self.clip.all_zero = clip.all_zero  # A noise gate's silence is no muting.
                self.clip.add(clip.sound.end(max(0, min(CARRIED, clip.quiet - TRAIL)) * FRAME))
            else:
                await clip.changes.next()

    async def _watch(self, first: Clip, series: Series) -> None:
        await first.changes.until(lambda: first.is_aimed)
        series.target = first.target
        while True:
            if reason := await self._reason_to_stop(series):
                break
            await anyio.sleep(WATCH_EVERY_S)
        if self.clip and self.clip.series is series:
            self._feedback.tell(reason)
            self._coordinator.handle(mic.Stop())

    async def _reason_to_stop(self, series: Series) -> Fault | None:
        try:  # Unlike `devices.focus`, this does not ask for a keyboard that was taken away.
            focus = await self._devices.call(lambda keyboard: keyboard.focus())
        except YazsesError:
            focus = LOCK_SCREEN
        is_elsewhere = not series.target or focus.window != series.target.window
        if is_elsewhere or focus == LOCK_SCREEN or series.has_lost_its_target:
            return Fault.LEFT_THE_WINDOW
        if clip := self.clip:
            if clip.transcript.preview:
                series.heard_at = anyio.current_time()
            idle_s = clip.settings.hotkey.idle_seconds + GRACE_S * clip.has_voice
            if anyio.current_time() - series.heard_at >= idle_s:
                return Fault.NOTHING_SAID
        return None


def _is_due(clip: Clip) -> bool:
    pause = frames(clip.settings.hotkey.pause_ms / 1e3)
    if clip.sound.seconds > LONG_SPEECH_S:
        pause = min(pause, PAUSE_AFTER_LONG_SPEECH)
    is_full = clip.sound.seconds >= clip.settings.audio.max_record_seconds
    return clip.has_voice and (clip.quiet >= pause or is_full)

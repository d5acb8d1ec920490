"""Feed events to the microphone's state machine, and carry out its effects."""

from itertools import count

import anyio
from anyio.abc import TaskGroup

from yazses.audio.phrasing import frames
from yazses.config.current import Configuration
from yazses.desktop.keyboard import Input
from yazses.dictation import states as mic
from yazses.dictation.clip import Clip
from yazses.dictation.conversation import Conversation
from yazses.dictation.events import ClipDone, Events, Quoted, StateChanged
from yazses.dictation.feedback import Feedback
from yazses.dictation.machine import SHORTCUT_S, step
from yazses.dictation.pipeline import Pipeline
from yazses.dictation.recorder import Recorder
from yazses.faults import Fault, YazsesError
from yazses.wire import RecordAction

LONGEST_TAIL_S = 0.4
"""People let go during their last word, so a clip ends only when they are quiet, or after this."""
QUIET_ENOUGH = frames(0.16)
MUTED_AFTER_S = 3.0
SHORTEST_MUTED_S = 0.5
IF_TAPPED = {"toggle": mic.Trigger.LATCH, "continuous": mic.Trigger.CONTINUOUS}


class Coordinator:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        recorder: Recorder,
        pipeline: Pipeline,
        tasks: TaskGroup,
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._recorder, self._pipeline, self._tasks = recorder, pipeline, tasks
        self._numbers = count(1)
        self._clips: dict[int, Clip] = {}
        self.state: mic.State = mic.Idle()
        self.stopping = False
        self.conversation: Conversation | None = None
        events.subscribe(Input, self._on_input)
        events.subscribe(Quoted, self._on_quoted)
        events.subscribe(mic.Live, self.handle)
        events.subscribe(mic.DeviceLost, self.handle)

    @property
    def busy(self) -> bool:
        return bool(self._pipeline.pending) or not isinstance(self.state, mic.Idle)

    @property
    def is_paused(self) -> bool:
        return self._recorder.is_paused

    @property
    def holding(self) -> bool:
        return isinstance(self.state, mic.Holding)

    @property
    def held_clip(self) -> Clip | None:
        return self._clips[self.state.clip] if isinstance(self.state, mic.Holding) else None

    @property
    def open_clip(self) -> Clip | None:
        """The clip of a hold, or of a hands-free answer."""
        return self._clips.get(getattr(self.state, "clip", 0))

    def record(self, action: RecordAction) -> None:
        if action in ("pause", "resume"):
            self._recorder.is_paused = action == "pause"
            self._recorder.follow_settings()
            if self.is_paused:
                self.handle(mic.Stop() if self.holding else mic.Cancel())
            self._events.publish(StateChanged(self.state))
        elif action == "cancel":
            self.handle(mic.Cancel())
        elif action == "stop" or (action != "start" and self.holding):
            self.handle(mic.Stop())
        elif self.stopping:
            raise YazsesError(Fault.STOPPING)
        elif self.is_paused:
            raise YazsesError(Fault.PAUSED)
        else:
            trigger = mic.Trigger.TOGGLE if action == "toggle" else mic.Trigger.COMMAND
            mode = self._config.settings.hotkey.mode
            if action == "continuous" or (action, mode) == ("toggle", "continuous"):
                trigger = mic.Trigger.CONTINUOUS
            self.handle(mic.Start(next(self._numbers), anyio.current_time(), trigger))

    def cut(self, clip: Clip) -> None:
        self.handle(mic.Cut(clip.number, next(self._numbers)))

    def begin_conversation(self, *, question: bool) -> Conversation:
        """Reserve the voice, unless it or the user is busy. `end_conversation` must follow."""
        if self.stopping:
            raise YazsesError(Fault.STOPPING)
        if question and self.is_paused:
            raise YazsesError(Fault.PAUSED)
        if self.conversation or self.holding or self._pipeline.busy:
            raise YazsesError(Fault.BUSY)
        self.conversation = Conversation()
        self.handle(mic.Speak(question))
        return self.conversation

    def listen(self, *, hands_free: bool) -> None:
        self.handle(mic.Spoken(next(self._numbers) if hands_free and not self.is_paused else None))

    def end_conversation(self) -> None:
        self.handle(mic.Withdrawn())
        self.conversation = None
        self._recorder.drop_preroll()  # It has heard our own voice.

    async def finish(self) -> None:
        """Take no more holds, and return when all that was said has been typed."""
        self.stopping = True
        self.handle(mic.Stop())
        await self._events.until(ClipDone, lambda: not self._pipeline.pending)

    def handle(self, event: mic.Event) -> None:
        self.state, effects = step(self.state, event)
        for effect in effects:
            match effect:
                case mic.Open(number, purpose):
                    self._open(Clip(number, purpose, self._config.settings))
                case mic.Conclude(outcome) if self.conversation:
                    self.conversation.conclude(outcome)
                case mic.Close(number, disposition, cue):
                    clip = self._clips.pop(number)
                    clip.release(disposition)
                    self._tasks.start_soon(self._close, clip, cue)
                case mic.Play(cue):
                    self._feedback.cue(cue)
                case mic.Tell(fault):
                    self._feedback.tell(fault)
        self._events.publish(StateChanged(self.state))

    def _on_input(self, happened: Input) -> None:
        now, hotkey = anyio.current_time(), self._config.settings.hotkey
        match happened:
            case Input.HOTKEY_DOWN | Input.COMMAND_KEY_DOWN if self.is_paused:
                pass
            case Input.HOTKEY_DOWN if not self.stopping:
                tapped = IF_TAPPED.get(hotkey.mode)
                self.handle(mic.Pressed(next(self._numbers), now, hotkey.latch, if_tapped=tapped))
            case Input.COMMAND_KEY_DOWN if not self.stopping:
                self.handle(mic.Pressed(next(self._numbers), now, command_key=True))
            case Input.HOTKEY_UP | Input.COMMAND_KEY_UP:
                self.handle(mic.Released(now, command_key=happened is Input.COMMAND_KEY_UP))
            case Input.SHIFT | Input.OTHER:
                self.handle(mic.OtherInput(now, is_shift=happened is Input.SHIFT))

    def _on_quoted(self, quoted: Quoted) -> None:
        if self.conversation and isinstance(self.state, mic.Speaking):
            self.conversation.question = quoted.text

    def _open(self, clip: Clip) -> None:
        self._clips[clip.number] = clip
        self._feedback.notice = None
        # The pre-roll may have our own voice in it.
        self._recorder.start(clip, with_preroll=not self.conversation)
        if clip.purpose is not mic.Purpose.ANSWER:
            self._pipeline.add(clip)
            self._tasks.start_soon(self._pipeline.run, clip)
        elif self.conversation:
            self.conversation.hear(clip)
        self._tasks.start_soon(self._keep_time, clip)
        self._tasks.start_soon(self._notice_if_muted, clip)

    async def _keep_time(self, clip: Clip) -> None:
        limit_s = clip.settings.audio.max_record_seconds
        for wait_s, event in (
            (SHORTCUT_S, mic.NoShortcut(clip.number)),
            (limit_s - SHORTCUT_S, mic.TimeUp(clip.number)),
        ):
            with anyio.move_on_after(wait_s):
                await clip.changes.until(lambda: clip.released)
            self.handle(event)

    async def _notice_if_muted(self, clip: Clip) -> None:
        await clip.changes.until(lambda: not clip.live or clip.seconds >= MUTED_AFTER_S)
        if clip.all_zero and clip.seconds >= SHORTEST_MUTED_S and not clip.discarded:
            self._feedback.tell(Fault.MICROPHONE_MUTED)

    async def _close(self, clip: Clip, cue: mic.Cue | None) -> None:
        def fell_quiet() -> bool:
            return not clip.live or clip.quiet_after_speech >= QUIET_ENOUGH

        if clip.disposition is mic.Disposition.DELIVER:
            with anyio.move_on_after(LONGEST_TAIL_S):
                await clip.changes.until(fell_quiet)
        self._recorder.stop(clip)
        if cue and not self.holding:
            self._feedback.cue(cue)

"""Feed events to the microphone's state machine, and carry out its effects."""

from itertools import count

import anyio
from anyio.abc import TaskGroup

from yazses.config.schema import Settings
from yazses.core.faults import Fault, YazsesError
from yazses.core.microphone import terms as mic
from yazses.core.microphone.machine import SHORTCUT_S, step
from yazses.core.phrasing import frames
from yazses.daemon.capture import Capture
from yazses.daemon.clip import Clip
from yazses.daemon.desk import Desk
from yazses.daemon.dictation import Dictations
from yazses.daemon.feedback import Feedback
from yazses.daemon.listener import Listener
from yazses.daemon.rulebook import Rulebook
from yazses.daemon.turn import Turn
from yazses.daemon.typist import Typist
from yazses.desktop.keyboard import Input
from yazses.wire import RecordAction

LONGEST_TAIL_S = 0.4
"""People let go during their last word, so a clip ends only when they are quiet, or after this."""
QUIET_ENOUGH = frames(0.16)
MUTED_AFTER_S = 3.0
SHORTEST_MUTED_S = 0.5


class Coordinator:
    def __init__(self, settings: Settings, tasks: TaskGroup) -> None:
        self._settings = settings
        self.tasks = tasks
        self._numbers = count(1)
        self._clips: dict[int, Clip] = {}
        self.state: mic.State = mic.Idle()
        self.stopping = False
        self.turn: Turn | None = None
        self.feedback = Feedback(settings.feedback, tasks)
        self.capture = Capture(settings.audio, self.feedback, self.handle)
        self.desk = Desk(settings, self.feedback, self._on_input)
        rulebook = Rulebook(settings, self.feedback)
        self.listener = Listener(settings.stt, rulebook, self.feedback)
        self.typist = Typist(settings, self.desk, rulebook, self.feedback, lambda: self.holding)
        self.dictations = Dictations(settings, self.listener, self.typist, self.feedback)
        self.desk.has_words = lambda: any((self.holding, self.dictations.pending, self.typist.busy))
        tasks.start_soon(self.typist.run)
        tasks.start_soon(self.dictations.keep_tidy)

    @property
    def holding(self) -> bool:
        return isinstance(self.state, mic.Holding)

    @property
    def held_clip(self) -> Clip | None:
        return self._clips[self.state.clip] if isinstance(self.state, mic.Holding) else None

    def record(self, action: RecordAction) -> None:
        if action == "cancel":
            self.handle(mic.Cancel())
        elif action == "stop" or (action == "toggle" and self.holding):
            self.handle(mic.Stop())
        elif self.stopping:
            raise YazsesError(Fault.STOPPING)
        else:
            grip = mic.Grip.TOGGLE if action == "toggle" else mic.Grip.COMMAND
            self.handle(mic.Start(next(self._numbers), anyio.current_time(), grip))

    def take_turn(self, *, question: bool) -> Turn:
        """Have the voice, unless the user or another caller is busy. `end_turn` must follow."""
        if self.stopping:
            raise YazsesError(Fault.STOPPING)
        if self.turn or self.holding or self.dictations.pending or self.typist.busy:
            raise YazsesError(Fault.BUSY)
        self.turn = Turn()
        self.handle(mic.Speak(question))
        return self.turn

    def listen(self, *, hands_free: bool) -> None:
        self.handle(mic.Spoken(next(self._numbers) if hands_free else None))

    def end_turn(self) -> None:
        self.handle(mic.Withdrawn())
        self.turn = None

    async def finish(self) -> None:
        """Take no more holds, and return when all that was said has been typed."""
        self.stopping = True
        self.handle(mic.Stop())
        await self.feedback.changes.until(lambda: not self.dictations.pending)

    def handle(self, event: mic.Event) -> None:
        self.state, effects = step(self.state, event)
        for effect in effects:
            match effect:
                case mic.Open(number, purpose):
                    self._open(Clip(number, purpose))
                case mic.Conclude(outcome) if self.turn:
                    self.turn.conclude(outcome)
                case mic.Close(number, fate, cue):
                    clip = self._clips.pop(number)
                    clip.release(fate)
                    self.tasks.start_soon(self._close, clip, cue)
                case mic.Play(cue):
                    self.feedback.cue(cue)
                case mic.Tell(fault):
                    self.feedback.tell(fault)
        self.feedback.changes.announce()

    def _on_input(self, happened: Input) -> None:
        now = anyio.current_time()
        match happened:
            case Input.HOTKEY_DOWN if not self.stopping:
                self.handle(mic.Pressed(next(self._numbers), now, self._settings.hotkey.latch))
            case Input.COMMAND_KEY_DOWN if not self.stopping:
                self.handle(mic.Pressed(next(self._numbers), now, command_key=True))
            case Input.HOTKEY_UP | Input.COMMAND_KEY_UP:
                self.handle(mic.Released(now, command_key=happened is Input.COMMAND_KEY_UP))
            case Input.SHIFT | Input.OTHER:
                self.typist.user_acted()
                self.handle(mic.OtherInput(now, is_shift=happened is Input.SHIFT))

    def _open(self, clip: Clip) -> None:
        self._clips[clip.number] = clip
        self.feedback.notice = None
        # The pre-roll may have our own voice in it.
        self.capture.start(clip, with_preroll=not self.turn)
        if clip.purpose is not mic.Purpose.ANSWER:
            self.dictations.add(clip)
            self.tasks.start_soon(self.dictations.deliver, clip)
        elif self.turn:
            self.turn.hear(clip)
        self.tasks.start_soon(self._keep_time, clip)
        self.tasks.start_soon(self._notice_if_muted, clip)

    async def _keep_time(self, clip: Clip) -> None:
        limit_s = self._settings.audio.max_record_seconds
        for wait_s, event in (
            (SHORTCUT_S, mic.NoShortcut(clip.number)),
            (limit_s - SHORTCUT_S, mic.TimeUp(clip.number)),
        ):
            with anyio.move_on_after(wait_s):
                await clip.changes.until(lambda: clip.fate)
            self.handle(event)

    async def _notice_if_muted(self, clip: Clip) -> None:
        await clip.changes.until(lambda: clip.ended or clip.seconds >= MUTED_AFTER_S)
        if clip.all_zero and clip.seconds >= SHORTEST_MUTED_S and clip.fate is not mic.Fate.DROP:
            self.feedback.tell(Fault.MICROPHONE_MUTED)

    async def _close(self, clip: Clip, cue: mic.Cue | None) -> None:
        def fell_quiet() -> bool:
            return clip.ended or clip.stream.quiet_after_speech >= QUIET_ENOUGH

        if clip.fate is mic.Fate.DELIVER:
            with anyio.move_on_after(LONGEST_TAIL_S):
                await clip.changes.until(fell_quiet)
        self.capture.stop(clip)
        if cue and not self.holding:
            self.feedback.cue(cue)

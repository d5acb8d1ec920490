"""One recording from the microphone, from the press to its words."""

from collections.abc import Callable
from dataclasses import dataclass

import anyio

from yazses.actions import Program, Target
from yazses.audio.recording import Recording
from yazses.audio.samples import FRAME, Samples
from yazses.config.schema import Settings
from yazses.dictation.sound import Sound
from yazses.dictation.states import Disposition, Purpose
from yazses.recognition.engine import Context
from yazses.recognition.transcript import Transcript
from yazses.text.names import Names
from yazses.text.situation import Mode

LEVEL_DECAY = 0.8


@dataclass
class Series:
    """What the clips of one continuous dictation share."""

    heard_at: float
    """When words were last heard."""
    target: Target | None = None
    has_lost_its_target: bool = False
    is_over: bool = False
    """The user has said "stop listening", so later clips are only kept."""


class Clip(Recording):
    def __init__(self, number: int, purpose: Purpose, settings: Settings) -> None:
        super().__init__(live=True)
        self.number, self.purpose = number, purpose
        self.settings = settings
        """Every stage uses these settings for this clip, as they were when the key was pressed."""
        self.transcript = Transcript(Context(settings.stt.language))
        self.target: Target | None = None
        """Where the words are to go. It is found early in the hold."""
        self.is_aimed = False
        self.series: Series | None = None
        self.program = Program()
        """What the focused terminal runs. It is found early in the hold."""
        self.names: Callable[[], Names] = Names
        """This returns the names of that program's repository, as far as they are known."""
        self.disposition: Disposition | None = None
        self.released_at = 0.0
        self.all_zero = True
        self.level = 0.0
        self.sound = Sound()
        self.has_failed = False
        """Whether speech was lost in decoding. The history then keeps `sound`."""

    @property
    def has_voice(self) -> bool:
        return self.quiet < self.samples // FRAME

    @property
    def mode(self) -> Mode:
        if not self.settings.commands.enabled:
            return Mode.TEXT_ONLY
        if self.purpose is Purpose.COMMAND:
            return Mode.COMMAND_ONLY
        return Mode.EITHER if self.settings.hotkey.command_key == "none" else Mode.TEXT_ONLY

    def add(self, audio: Samples) -> None:
        self.level = max(float(abs(audio).max(initial=0)), self.level * LEVEL_DECAY)
        self.all_zero = self.all_zero and not self.level
        super().add(audio)
        self.sound.add(audio, has_voice=self.has_voice)

    def release(self, disposition: Disposition) -> None:
        self.disposition, self.released_at = disposition, anyio.current_time()
        self.released, self.discarded = True, disposition is Disposition.DROP
        self.changes.announce()

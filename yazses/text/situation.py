"""All that decides what a dictation means, besides its words."""

import math
from enum import Enum, auto

from msgspec import Struct, field

from yazses.actions import Profile, Target
from yazses.text.grammar import Grammar
from yazses.text.names import Names
from yazses.text.vocabulary import Vocabulary
from yazses.text.writing.stages import Writer
from yazses.text.writing.tables import tables_for

WITHOUT_MODES = ("nano", "micro", "emacs", "emacsclient")
FOLDED_OVER = {"": 500, "opencode": 150}


class Mode(Enum):
    EITHER = auto()
    TEXT_ONLY = auto()
    COMMAND_ONLY = auto()


class Rules(Struct, frozen=True):
    """The settings and files that decide what words mean."""

    grammar: Grammar
    vocabulary: Vocabulary
    guard_enter: bool = True
    send_to: bool = False
    closing_phrase: str = ""
    spoken_punctuation: bool = False
    drop_fillers: bool = False
    cleanup: bool = True
    shell_lines: bool = True


class Situation(Struct, frozen=True):
    rules: Rules
    target: Target
    profile: Profile
    now: float
    mode: Mode = Mode.EITHER
    can_see: bool = True
    """Whether the desktop tells us of the focus and of the user's keys."""
    language: str = "en"
    names: Names = field(default_factory=Names)
    can_read: bool = False
    """Whether an agent has reported anything that could be read aloud."""

    @property
    def writer(self) -> Writer:
        rules = self.rules
        return Writer(
            tables_for(rules.grammar, self.language),
            rules.vocabulary,
            self.names,
            self.target.kind,
            rules.cleanup,
            rules.drop_fillers,
            rules.spoken_punctuation,
            line_breaks=self.mode is Mode.EITHER,
        )

    @property
    def longest_erasable(self) -> float:
        """An agent folds a long paste into a label, which one Backspace removes whole.

        In a modal editor that is not inserting, Backspace only moves the cursor.
        """
        if self.target.kind == "editor" and self.target.program.name not in WITHOUT_MODES:
            return 0
        if self.profile.delivery != "real_paste" or self.target.kind in ("shell", "editor"):
            return math.inf
        return FOLDED_OVER.get(self.target.program.name, FOLDED_OVER[""])

"""Turn each dictation into actions. Only a matched command, or a setting, ever makes a key."""

import math
import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial

from msgspec import Struct

from yazses.actions import Action, Held, LineBreak, Open, Profile, Stroke, Target, Tell, Text
from yazses.characters import separator, typable
from yazses.faults import Fault, YazsesError
from yazses.text import cleanup, formatters, sendto
from yazses.text.enter_guard import is_destructive
from yazses.text.grammar import Command, Grammar
from yazses.text.screen import Screen
from yazses.text.vocabulary import Vocabulary
from yazses.text.words import WORD, plain

HELD_FOR_S = 15
FOLDED_OVER = {"": 500, "opencode": 150}
ENTER = Stroke("enter")
_OPENING = re.compile(r".{80,}[.!?](?= .{40})")
"""An opening is longer than any command, and ends at a sentence so as to split no replacement."""
_ANY_OPENING = re.compile(r".{80,}(?:[.!?]|[a-z,](?= [a-z]))(?= .{40})")
"""With no replacements, an opening may end in mid-sentence. Neither reaches a closing phrase."""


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


class Situation(Struct, frozen=True):
    rules: Rules
    target: Target
    profile: Profile
    now: float
    mode: Mode = Mode.EITHER
    can_see: bool = True
    """Whether the desktop tells us of the focus and of the user's keys."""

    @property
    def longest_erasable(self) -> float:
        """An agent folds a long paste into a label, which one Backspace removes whole."""
        if self.profile.delivery != "real_paste" or self.target.kind in ("shell", "editor"):
            return math.inf
        return FOLDED_OVER.get(self.target.program.name, FOLDED_OVER[""])


class Waiting(Struct, frozen=True):
    """Keys that wait for "confirm"."""

    strokes: tuple[Stroke, ...]
    target: Target
    since: float


class Interpreter:
    def __init__(self) -> None:
        self.screen = Screen()
        self.waiting: Waiting | None = None
        self.latest = ""
        """The latest dictation, for "type that again" and "send to"."""
        self.dictated = ""
        """The text that the latest dictation gave; empty if it was some other command."""

    def hear(self, dictation: str, at: Situation) -> list[Action]:
        dictation, self.dictated = typable(dictation).strip(), ""
        if not dictation:
            return []
        self.drop_stale_enter(at.target, at.now)
        waiting, self.waiting = self.waiting, None
        self.screen.enter(at.target, sees_keys=at.can_see)
        command = None if at.mode is Mode.TEXT_ONLY else at.rules.grammar.match(dictation)
        try:
            if command and (actions := self._obey(command, waiting, at)) is not None:
                return actions
        except YazsesError as refusal:
            return [Tell(refusal.fault)]
        if at.mode is Mode.COMMAND_ONLY:
            self.latest = self.dictated = dictation
            return [Tell(Fault.NOT_A_COMMAND)]
        return self._prose(dictation, at)

    def begin(self, so_far: str, at: Situation) -> tuple[str, list[Action]]:
        """Return the start of a dictation that no ending can change, and the actions to type it."""
        rules = at.rules
        opening = (_OPENING if rules.vocabulary.replacements else _ANY_OPENING).match(so_far)
        reshaped = rules.spoken_punctuation or rules.drop_fillers
        may_be_command = at.mode is not Mode.TEXT_ONLY and rules.grammar.may_lead(so_far)
        goes_whole = at.profile.delivery == "real_paste" or at.mode is Mode.COMMAND_ONLY
        if not opening or reshaped or may_be_command or goes_whole:
            return "", []
        return opening[0], self.inject(rules.vocabulary.corrected(opening[0]), at)

    def finish(self, opening: str, rest: str, at: Situation) -> list[Action]:
        """Type the `rest` of what `begin` started. Both parts count as one dictation."""
        self.screen.enter(at.target, sees_keys=at.can_see)
        typed = at.rules.vocabulary.corrected(opening)
        actions = self._prose(rest.strip(), at, after=typed)
        self.screen.join_to(typed)
        self.latest = self.dictated = f"{typed} {self.dictated}"
        return actions

    def inject(self, text: str, at: Situation) -> list[Action]:
        """Type text with no grammar and no Enter. It still counts towards a destructive line."""
        self.waiting = None
        self.screen.enter(at.target, sees_keys=at.can_see)
        return self._text(text)

    def drop_stale_enter(self, focus: Target | None, now: float) -> None:
        """A focus that names no terminal may have any of its window's."""
        if it := self.waiting:
            places = it.target.place, (it.target.window, "")
            if not focus or focus.place not in places or now - it.since >= HELD_FOR_S:
                self.waiting = None

    def _obey(
        self, command: Command, waiting: Waiting | None, at: Situation
    ) -> list[Action] | None:
        """Return the command's actions, or None if its words are no command in this situation."""
        match command.verb:
            case "press" | "press_keys":
                return self._press(command.strokes, at)
            case "confirm" if waiting:
                return self._press(waiting.strokes, at, confirmed=True)
            case "cancel" if waiting:
                return []
            case "new_line" | "new_paragraph":
                return self._break(1 if command.verb == "new_line" else 2, at)
            case "scratch" | "delete_words" if not at.can_see:
                raise YazsesError(Fault.CANNOT_ERASE)
            case "scratch":
                return self.screen.scratch(at.longest_erasable)
            case "delete_words":
                return self.screen.delete_words(command.count, at.longest_erasable)
            case "again":
                return self._text(self.latest) or [Tell(Fault.NO_SUCH_DICTATION)]
            case "send" if at.rules.send_to:
                return [Open(sendto.link(command.text, self.latest))]
        if not (text := _formatted(command, at.rules)):
            return None
        self.latest = self.dictated = text
        return self._text(text, own_word=command.verb == "shell")

    def _prose(self, text: str, at: Situation, after: str = "") -> list[Action]:
        rules, submit = at.rules, at.profile.auto_submit
        if at.mode is Mode.EITHER and (rest := _before(rules.closing_phrase, text)) is not None:
            text, submit = rest, True
        if rules.drop_fillers and text:
            text = cleanup.without_fillers(text, rules.grammar)
            if not text:  # An "um" submits nothing.
                return []
        if rules.spoken_punctuation:
            text = cleanup.punctuated(text, rules.grammar)
        self.dictated = rules.vocabulary.corrected(text)
        self.latest = self.dictated or self.latest
        return self._text(self.dictated, after=after) + self._press([ENTER] if submit else [], at)

    def _text(self, text: str, *, own_word: bool = False, after: str = "") -> list[Action]:
        """`after` is the text that this continues, in case we have lost track of the cursor."""
        if not (text := typable(text)):
            return []
        text = separator(self.screen.text or after, "x" if own_word else text) + text
        self.screen.add(text)
        return [Text(text)]

    def _break(self, count: int, at: Situation) -> list[Action]:
        if at.profile.newline == "space" or self._dangerous_line(at):
            space = [] if self.screen.text.endswith(" ") else self._text(" ")
            return [*space, Tell(Fault.NO_LINE_BREAK)]
        self.screen.lose_cursor()  # An editor may indent the new line.
        is_key = at.profile.newline == "shift_enter"
        return [Stroke("enter", ("shift",)) if is_key else LineBreak()] * count

    def _press(
        self, strokes: Sequence[Stroke], at: Situation, *, confirmed: bool = False
    ) -> list[Action]:
        for index, stroke in enumerate(strokes):
            if stroke.submits:
                if not confirmed and (line := self._dangerous_line(at)):
                    self.waiting = Waiting(tuple(strokes[index:]), at.target, at.now)
                    return [*strokes[:index], Held(line)]
                confirmed = False
            if stroke in (ENTER, Stroke("c", ("control",))):
                self.screen.clear_line()
            else:
                if not stroke.modifiers and len(character := stroke.key.replace("space", " ")) == 1:
                    self.screen.add(character)
                self.screen.lose_cursor()
        return list(strokes)

    def _dangerous_line(self, at: Situation) -> str:
        lines = self.screen.possible_lines() if at.rules.guard_enter else []
        judge = partial(is_destructive, grammar=at.rules.grammar, kind=at.target.kind)
        return next(filter(judge, lines), "").strip()


def _formatted(command: Command, rules: Rules) -> str:
    match command.verb:
        case "literal" | "literal_text":
            return command.text
        case "spell":
            return formatters.spelled(command.text, rules.grammar)
        case "shell":
            return rules.vocabulary.replaced(formatters.shell_fragment(command.text, rules.grammar))
        case verb if verb in formatters.CASES:
            return formatters.identifier(verb, command.text)
    return ""


def _before(closing_phrase: str, text: str) -> str | None:
    """The text before the closing phrase, if it ends with that."""
    closing = plain(closing_phrase)
    if not closing or plain(text)[-len(closing) :] != closing:
        return None
    starts = [word.start() for word in WORD.finditer(text)][-len(closing) :]
    return text[: starts[0]].rstrip(" ,;:-") if starts else None

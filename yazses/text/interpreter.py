"""Turn each dictation into actions. Only a matched command, or a setting, ever makes a key."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from yazses.actions import Action, Held, LineBreak, Open, Read, Remember, Stroke, Target, Tell, Text
from yazses.characters import separator, typable
from yazses.faults import Fault, YazsesError
from yazses.text import fixing, meaning, sendto
from yazses.text.enter_guard import is_destructive
from yazses.text.grammar import Command
from yazses.text.screen import Screen
from yazses.text.situation import Mode, Situation

HELD_FOR_S = 15
ENTER = Stroke("enter")
SHORTEST_OPENING = 80
"""An opening is longer than any command."""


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
        self._opening = ""
        """What `begin` has typed."""
        self._correction = ""
        """The latest correction, as an entry for the vocabulary."""

    def hear(self, dictation: str, at: Situation, rewritten: str = "") -> list[Action]:
        """`rewritten` takes the place of the dictation's prose. It is never more than text."""
        dictation, self.dictated = typable(dictation).strip(), ""
        if not dictation:
            return []
        self.drop_stale_enter(at.target, at.now)
        waiting, self.waiting = self.waiting, None
        self.screen.enter(at.target, sees_keys=at.can_see)
        said, submits = meaning.without_closing_phrase(dictation, at)
        try:
            command = meaning.command_in(said, at)
            if command and (actions := self._obey(command, waiting, at)) is not None:
                return actions + self._press([ENTER] if submits and not self.waiting else [], at)
        except YazsesError as refusal:
            return [Tell(refusal.fault)]
        if at.mode is Mode.COMMAND_ONLY:
            self.latest = self.dictated = dictation
            return [Tell(Fault.NOT_A_COMMAND)]
        return self._dictate(
            rewritten or meaning.text_of(said, at, self.screen.text), at, submits=submits
        )

    def prose_in(self, dictation: str, at: Situation) -> str:
        """Return what would be typed, unless it is a command or a shell line."""
        said, _ = meaning.without_closing_phrase(typable(dictation).strip(), at)
        command = meaning.command_in(said, at)
        if command and command.verb == "correct" and not self._find_correction(command, at):
            command = None
        is_other = command or meaning.is_shell_line(said, at, self.screen.text)
        return "" if is_other or at.mode is Mode.COMMAND_ONLY else at.writer.prose(said)

    def begin(self, so_far: str, at: Situation) -> tuple[str, list[Action]]:
        """Return the start of a dictation that no ending can change, and the actions to type it."""
        may_be_command = at.mode is not Mode.TEXT_ONLY and meaning.may_lead(so_far, at)
        goes_whole = at.profile.delivery == "real_paste" or at.mode is Mode.COMMAND_ONLY
        if may_be_command or goes_whole or meaning.is_shell_line(so_far, at, self.screen.text):
            return "", []
        count, self._opening = at.writer.settled(so_far)
        opening = " ".join(so_far.split()[:count])
        if len(opening) < SHORTEST_OPENING or not so_far.startswith(opening):
            return "", []
        self.waiting = None
        self.screen.enter(at.target, sees_keys=at.can_see)
        return opening, self._lines(self._opening, at)

    def finish(self, opening: str, rest: str, at: Situation) -> list[Action]:
        """Type the `rest` of what `begin` started. Both parts count as one dictation."""
        self.screen.enter(at.target, sees_keys=at.can_see)
        said, submits = meaning.without_closing_phrase(opening + rest.rstrip(), at)
        typed, whole = self._opening, at.writer.prose(said)
        if not whole.startswith(typed):  # A rule has reached further back than it said.
            whole = f"{typed} {at.writer.prose(said[len(opening) :].strip())}"
        actions = self._dictate(whole[len(typed) :], at, submits=submits)
        self.screen.join_to(typed)
        self.latest = self.dictated = whole
        return actions

    def inject(self, text: str, at: Situation) -> list[Action]:
        """Type text with no grammar and no Enter. It still counts towards a destructive line."""
        self.waiting = None
        self.screen.enter(at.target, sees_keys=at.can_see)
        return self._text(text)

    def submit(self, text: str, at: Situation) -> list[Action]:
        """Type a finished message, and press Enter unless the line is destructive."""
        self.waiting = None
        self.screen.enter(at.target, sees_keys=at.can_see)
        return self._dictate(text, at, submits=True)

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
            case "scratch" | "delete_words":
                return self._erase(command, at)
            case "again":
                return self._lines(self.latest, at) or [Tell(Fault.NO_SUCH_DICTATION)]
            case "do":
                return self._do(command, at)
            case "correct":
                return self._correct(command, at)
        if not (text := meaning.formatted(command, at)):
            return self._without_keys(command, at)
        self.latest = self.dictated = text
        return self._text(text, own_word=command.verb == "shell")

    def _erase(self, command: Command, at: Situation) -> list[Action]:
        if not at.can_see:
            raise YazsesError(Fault.CANNOT_ERASE)
        if command.verb == "scratch":
            return self.screen.scratch(at.longest_erasable)
        return self.screen.delete_words(command.count, at.longest_erasable)

    def _without_keys(self, command: Command, at: Situation) -> list[Action] | None:
        match command.verb:
            case "remember" if self._correction:
                return [Remember(self._correction)]
            case "read_again" | "read_all" if at.can_read:
                return [Read(whole=command.verb == "read_all")]
            case "stop_listening":  # Continuous dictation takes the phrase before it gets here.
                return [Tell(Fault.NOT_LISTENING)]
            case "send" if at.rules.send_to:
                return [Open(sendto.link(command.text, self.latest))]
        return None

    def _do(self, command: Command, at: Situation) -> list[Action]:
        """A step that is refused or held ends it, as the next would act on the wrong thing."""
        actions: list[Action] = []
        follows_text = False
        for step in command.steps:
            try:
                if step.verb == "literal_text":
                    self.latest = self.dictated = meaning.filled(step.text, command, at)
                    actions += self._text(self.dictated, is_joined=follows_text)
                else:
                    actions += self._obey(step, None, at) or []
            except YazsesError as refusal:
                return [*actions, Tell(refusal.fault)]
            follows_text = step.verb == "literal_text"
            if self.waiting:
                break
        return actions

    def _find_correction(self, command: Command, at: Situation) -> fixing.Correction | None:
        return fixing.correction(command.text, self.screen.latest or self.latest, at.writer)

    def _correct(self, command: Command, at: Situation) -> list[Action] | None:
        if not (found := self._find_correction(command, at)):
            return None
        if not found.entry:
            raise YazsesError(Fault.HEARD_ALIKE)
        self._correction = found.entry
        if not at.can_see or not 0 < len(self.screen.latest) <= at.longest_erasable:
            self.latest = found.text.strip()
            raise YazsesError(Fault.CANNOT_ERASE)
        before = self.screen.latest.strip()
        actions = self.screen.amend(found.text, at.longest_erasable)
        self.latest = self.dictated = self.latest.removesuffix(before) + found.text.strip()
        return actions

    def _dictate(self, text: str, at: Situation, *, submits: bool) -> list[Action]:
        """An "um" gives no text, and so submits nothing by itself."""
        self.dictated = text
        self.latest = text or self.latest
        submits = submits or (at.profile.auto_submit and bool(text))
        return self._lines(text, at) + self._press([ENTER] if submits else [], at)

    def _lines(self, text: str, at: Situation) -> list[Action]:
        first, *others = text.split("\n")
        actions = self._text(first, own_word=at.target.kind == "shell" and first[:1] == ".")
        for line in others:
            actions += self._break(1, at) + self._text(line)
        return [
            it for n, it in enumerate(actions) if not isinstance(it, Tell) or it not in actions[:n]
        ]

    def _text(self, text: str, *, own_word: bool = False, is_joined: bool = False) -> list[Action]:
        if not (text := typable(text)):
            return []
        text = separator("" if is_joined else self.screen.text, "x" if own_word else text) + text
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

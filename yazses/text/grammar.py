"""The patterns of the voice commands, and finding the one that a dictation matches exactly."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from yazses.actions import NAMED_KEYS, Stroke
from yazses.text.shell_rule import ShellRules
from yazses.text.words import WORD, Words, longest, plain, with_digits

MOST_REPEATS = 50
LONGEST_COMMAND = 24
"""A dictation of more words than this is prose, unless it starts with a word like "literal"."""
CHAINED = (
    *("press", "press_keys", "literal_text", "do"),
    *("new_line", "new_paragraph", "scratch", "delete_words", "again"),
)
"""Several of these may share a hold. "Confirm" may not, or the guard on Enter would ask nothing."""
_AFTER_PATTERN = re.compile(r"[,:;.!]*\s+")


class Command(Struct, frozen=True):
    verb: str
    text: str = ""
    strokes: tuple[Stroke, ...] = ()
    count: int = 1
    steps: tuple["Command", ...] = ()
    """The verb `do` carries these out in turn."""


class Pattern(Struct, frozen=True):
    sides: tuple[str, str]
    meaning: Command
    before: Words
    slot: str = ""
    after: Words = ()

    @property
    def written(self) -> str:
        return " -> ".join(self.sides)


class Grammar:
    """`grammar_file.read_into` fills it."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = languages
        self.whole: dict[Words, Pattern] = {}
        self.slotted: defaultdict[str, dict[tuple[Words, Words], Pattern]] = defaultdict(dict)
        """The key is the pattern's first word."""
        self.tables: defaultdict[str, dict[Words, str]] = defaultdict(dict)
        self.patterns: defaultdict[str, dict[str, re.Pattern[str]]] = defaultdict(dict)
        """The user's regular expressions, by section. Their exceptions are in "SECTION off"."""
        self.shell_rules: defaultdict[str, ShellRules] = defaultdict(ShellRules)
        self.likely = ""
        self.by_language: defaultdict[str, list[tuple[str, Words, str | None]]] = defaultdict(list)
        """Each entry has the language of its file, if any. With None it removes an earlier one."""

    def spoken_in(self, language: str, section: str) -> dict[Words, str]:
        """English commands work in any language. Its fillers do not: "um" is a word elsewhere."""
        entries = self.by_language[section]
        table = {
            said: it for own, said, it in entries if own in ("", language) or language == "auto"
        }
        return {said: value for said, value in table.items() if value is not None}

    def phrases(self) -> list[Pattern]:
        slotted = [pattern for group in self.slotted.values() for pattern in group.values()]
        return [*slotted, *self.whole.values()]

    def normal(self, text: str) -> Words:
        return with_digits(plain(text), self.languages)

    def match(self, dictation: str) -> Command | None:
        words = plain(dictation)
        if brief := len(words) <= LONGEST_COMMAND:
            words = with_digits(words, self.languages)
        if pattern := self.whole.get(words):
            return pattern.meaning
        for pattern in self.slotted.get(words[0], {}).values() if words else ():
            starts_so = words[: len(pattern.before)] == pattern.before
            fits = starts_so and (brief or pattern.slot == "words")
            if fits and (command := self._fill(pattern, words, dictation)):
                return command
        return None

    def match_several(self, dictation: str) -> Command | None:
        """Match commands that follow each other, as in "oh, press down twice and press enter"."""
        if len(said := plain(dictation)) > LONGEST_COMMAND:
            return None
        words = with_digits(said[said[:1] in self.tables["lead_ins"] :], self.languages)
        steps: list[Command] = []
        while words:
            while steps and words[:1] in self.tables["links"] and len(words) > 1:
                words = words[1:]
            matches = ((end, self.match(" ".join(words[:end]))) for end in range(len(words), 0, -1))
            end, step = next((it for it in matches if it[1] and it[1].verb in CHAINED), (0, None))
            if not step:
                return None
            steps.append(step)
            words = words[end:]
        return Command("do", steps=tuple(steps)) if steps else None

    def may_lead(self, start: str) -> bool:
        """Whether a long dictation with this start could turn out to be a command."""
        return any(first in self.slotted for first in plain(start)[:1])

    def _fill(self, pattern: Pattern, words: Words, dictation: str) -> Command | None:
        meaning, end = pattern.meaning, len(words) - len(pattern.after)
        inside = words[len(pattern.before) : end]
        if words[end:] != pattern.after:
            return None
        if pattern.slot == "keys":
            return replace(meaning, strokes=strokes) if (strokes := self._strokes(inside)) else None
        if pattern.slot == "count":
            return replace(meaning, count=count) if (count := _count(inside)) else None
        *_, last = islice(WORD.finditer(dictation), len(pattern.before))
        gap = _AFTER_PATTERN.match(dictation, last.end())
        rest = dictation[gap.end() :] if gap else ""
        return replace(meaning, text=rest) if rest else None

    def _strokes(self, words: Words) -> tuple[Stroke, ...]:
        """Parse modifiers and a key, with a count after them or, as in German, before them."""
        for at in range(1, len(words)):
            for chord, repeat in ((words[:at], words[at:]), (words[at:], words[:at])):
                if (times := self._times(repeat)) and (stroke := self._stroke(chord)):
                    return (stroke,) * times
        return (stroke,) if (stroke := self._stroke(words)) else ()

    def _stroke(self, words: Words) -> Stroke | None:
        modifiers: dict[str, None] = {}
        while found := longest(self.tables["modifiers"], words):
            modifiers[found[0]], words = None, words[found[1] :]
        key = self.tables["keys"].get(words) or self.tables["letters"].get(words) or "".join(words)
        is_key = key in NAMED_KEYS or (len(key) == 1 and key.isascii())
        return Stroke(key, tuple(modifiers)) if is_key else None

    def _times(self, words: Words) -> int:
        repeats = self.tables["repeats"]
        if ("count", *words[1:]) in repeats:
            return _count(words[:1])
        return _count((repeats.get(words, ""),))


def _count(words: Words) -> int:
    is_number = len(words) == 1 and re.fullmatch(r"[0-9]{1,3}", words[0])
    return int(words[0]) if is_number and int(words[0]) <= MOST_REPEATS else 0

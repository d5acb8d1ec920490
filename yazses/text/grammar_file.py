"""Read a grammar file: `[section]` headings, then `words | other words -> meaning` a line."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import get_args

from yazses.actions import MODIFIERS, NAMED_KEYS, Role, Stroke
from yazses.characters import typable
from yazses.text import shell_rule
from yazses.text.grammar import MOST_REPEATS, Command, Grammar, Pattern
from yazses.text.sendto import TARGETS
from yazses.text.words import Words, plain

VERBS = {
    **dict.fromkeys(("new_line", "new_paragraph", "scratch", "again", "confirm", "cancel"), ("",)),
    **dict.fromkeys(("remember", "read_again", "read_all", "allow", "deny"), ("",)),
    "stop_listening": ("",),
    **dict.fromkeys(("literal", "spell", "shell", "correct"), ("words",)),
    **{f"{style}_case": ("words",) for style in ("snake", "camel", "pascal", "kebab", "constant")},
    "press": ("keys",),
    "delete_words": ("", "count"),
}
"""This maps each verb to the slots that its pattern may have."""

APPLICATIONS = tuple(role for role in get_args(Role) if role not in ("gui", ""))
CODE = (
    "terms",
    "extensions",
    "hidden_files",
    "domains",
    "flags",
    "folders",
    "slash_commands",
    "commit_types",
)
LISTS = (
    *("programs", "fillers", "labels", "links", "lead_ins", "instead", "plain", *CODE),
    *("gui", "downloaders", "prose", *APPLICATIONS),
)
"""In these tables a line may be bare names, with no `->`."""

TABLES: dict[str, Collection[str] | None] = {
    "modifiers": MODIFIERS,
    "keys": NAMED_KEYS,
    "repeats": ("count", *map(str, range(1, MOST_REPEATS + 1))),
    "corrections": ("undoing", "clear", "naming", "weak", "hedge", "link"),
    **dict.fromkeys(("letters", "symbols", "punctuation", "kinds", "units")),
    **dict.fromkeys(("subcommands", "short_flags", *LISTS)),
}
"""This maps each table to the values that it allows, or to None if it allows any text."""

BY_LANGUAGE = ("fillers", "corrections", "kinds", "units", "labels")
PATTERNS = ("wrappers", "destructive")
SHELL_RULES = ("hold", "send", "runs")
SECTIONS = ("phrases", "likely", *TABLES, *PATTERNS, *SHELL_RULES)
OFF = "off"
_COMMENT = re.compile(r" #(?![^[ ]*\]).*")
"""The `#` in a regular expression's `[ #]` starts no comment."""
_SLOTTED = re.compile(r"([^{}]*)(?:\{(\w+)\}([^{}]*))?")
_STEP = re.compile(r'"((?:[^"\\]|\\.)*)"(?!\S)|(\S+)')
_once_a_line = lru_cache(maxsize=1)
"""A line's wordings share one right side, as a copy for each could fill the memory."""


def read_into(grammar: Grammar, text: str, language: str = "") -> list[tuple[int, str]]:
    """Add each good line, replacing earlier entries. Return the bad lines' numbers and faults."""
    problems = []
    section = "phrases"
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            if heading := re.fullmatch(r"\[\s*(\w+)\s*\]", line):
                section = heading[1].lower()
                _one_of(section, SECTIONS, "section")
            elif line and not line.startswith("#") and section in SECTIONS:
                _read_line(grammar, section, line, language)
        except ValueError as problem:
            problems.append((number, str(problem)))
    return problems


def _read_line(grammar: Grammar, section: str, line: str, language: str) -> None:
    left, arrow, right = (part.strip() for part in line.partition("->"))
    if section == "likely":
        grammar.likely = f"{grammar.likely} {typable(line)}".strip()
    elif section in PATTERNS:
        _add_pattern(grammar, section, *_rule_and_off(line))
    elif section in SHELL_RULES:
        _add_shell_rule(grammar, section, *_rule_and_off(line))
    elif not right and (arrow or section not in LISTS):
        raise ValueError("expected `words -> meaning`")
    elif arrow and section in APPLICATIONS and not _is_off(right):
        raise ValueError("expected `name | other name`, or `name -> off`")
    else:
        for said in map(str.strip, left.split("|")):
            if not plain(said):
                raise ValueError("there are no words before `->`")
            if section == "phrases":
                _add_command(grammar, said, right)
            else:
                _add_entry(grammar, section, plain(said), right or said, language)


def _rule_and_off(line: str) -> tuple[str, bool]:
    """Return a rule about commands, with single spaces and no comment, and whether it is off."""
    rule = _COMMENT.sub("", " ".join(line.split()))
    left, _, right = rule.rpartition("->")
    return (left.strip(), True) if _is_off(right.strip()) and "->" in rule else (rule, False)


def _add_shell_rule(grammar: Grammar, section: str, written: str, off: bool) -> None:
    rule = shell_rule.parse(written)
    if (rule.ending in (shell_rule.COMMAND, shell_rule.INPUT)) != (section == "runs"):
        raise ValueError("every rule in [runs], and no other, has {command} or {input}")
    if off:
        grammar.shell_rules[section].remove(rule)
    else:
        grammar.shell_rules[section].add(rule)


def _add_pattern(grammar: Grammar, section: str, written: str, off: bool) -> None:
    """`-> off` removes the user's own pattern. Any other becomes an exception to our rules."""
    # `*+` is `*` without backtracking, and `-> off` may name a pattern either way.
    key = written.replace("*+", "*")
    if not off:
        grammar.patterns[section][key] = _pattern(written)
    elif not grammar.patterns[section].pop(key, None):
        grammar.patterns[f"{section} {OFF}"][key] = _pattern(written)


def _pattern(written: str) -> re.Pattern[str]:
    """People paste commands here, so the text matches as it stands too, less its quotes."""
    if not written or " && " in written:
        raise ValueError("a rule describes one command")
    pasted = re.escape(re.sub("['\"]", "", written).rstrip("; "))
    try:
        return re.compile(rf"(?:(?:{written})|{pasted})(?= |$)", re.IGNORECASE)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"not a regular expression: {error}") from error


def _add_entry(grammar: Grammar, section: str, said: Words, written: str, language: str) -> None:
    value = None
    if not _is_off(written):
        allowed = TABLES[section]
        value = _one_of(written.lower(), allowed, "value") if allowed else _unquoted(written)
    if section in BY_LANGUAGE:
        grammar.by_language[section].append((language, said, value))
    elif value is None:
        grammar.tables[section].pop(said, None)
    else:
        grammar.tables[section][said] = value


def _add_command(grammar: Grammar, said: str, right: str) -> None:
    if not (parts := _SLOTTED.fullmatch(said)):
        raise ValueError("a phrase may have one slot: {keys}, {count} or {words}")
    before, slot = grammar.normal(parts[1]), (parts[2] or "").lower()
    after = grammar.normal(parts[3] or "")
    if not before or (slot == "words" and after):
        raise ValueError("a phrase starts with a word, and {words} comes last")
    if _is_off(right):
        slotted, whole = grammar.slotted, grammar.whole
        if not (slotted[before[0]].pop((before, after), None) if slot else whole.pop(before, None)):
            raise ValueError("there is no such phrase to turn off; `yazses commands` lists them")
        return
    meaning = _meaning(right)
    if meaning.verb == "do":
        used = {
            name for step in meaning.steps for name in re.findall(r"{(words|count)}", step.text)
        }
        if used != {slot} - {""}:
            raise ValueError("both sides must have the same slot, {words} or {count}, or none")
    elif slot not in (slots := VERBS.get(meaning.verb, ("",))):
        raise ValueError(f"{meaning.verb} takes {f'{{{slots[-1]}}}' if slots[-1] else 'no slot'}")
    pattern = Pattern((said, right), meaning, before, slot, after)
    if slot:
        grammar.slotted[before[0]][before, after] = pattern
    else:
        grammar.whole[before] = pattern


@_once_a_line
def _meaning(written: str) -> Command:
    kind, colon, value = (part.strip() for part in written.partition(":"))
    match kind.lower(), value:
        case verb, _ if not colon and verb in VERBS:
            return Command(verb)
        case "text", _ if value:
            return Command("literal_text", _unquoted(value))
        case "keys", _ if value:
            return Command("press_keys", strokes=tuple(map(_stroke, value.split())))
        case "do", _ if value:
            return Command("do", steps=tuple(map(_step, _STEP.finditer(value))))
        case "send", _:
            return Command("send", _one_of(value.lower(), TARGETS, "target"))
    raise ValueError(f"expected `text: …`, `keys: …`, `do: …`, `off`, or one of {', '.join(VERBS)}")


def _step(found: re.Match[str]) -> Command:
    if found[2] is None:
        return Command("literal_text", typable(re.sub(r'\\(["\\])', r"\1", found[1])))
    if '"' in found[2]:
        raise ValueError("a quotation is not closed, or has no space after it")
    if (verb := found[2].lower()) in ("new_line", "new_paragraph"):
        return Command(verb)
    return Command("press_keys", strokes=(_stroke(found[2]),))


def _stroke(written: str) -> Stroke:
    """A lone letter keeps its case. People write Ctrl+S with a capital, and mean no Shift."""
    *names, key = (written if len(written) == 1 else written.lower()).split("+")
    modifiers = (_one_of(name.replace("ctrl", "control"), MODIFIERS, "modifier") for name in names)
    is_character = len(key) == 1 and key.isprintable()
    return Stroke(key if is_character else _one_of(key, NAMED_KEYS, "key"), tuple(modifiers))


@_once_a_line
def _is_off(value: str) -> bool:
    return value.lower() == OFF


@_once_a_line
def _unquoted(value: str) -> str:
    return typable(value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value)


def _one_of(value: str, allowed: Collection[str], what: str) -> str:
    if value not in allowed:
        raise ValueError(f"unknown {what} {value!r}; use one of {', '.join(allowed)}")
    return value

"""The sentences in `tests/data/text`, a repository that has their names, and what is typed."""

import functools
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.rig import repositories
from yazses import actions as act
from yazses.config.indexer import index
from yazses.config.rules import load_grammar
from yazses.text.interpreter import Interpreter
from yazses.text.names import Names
from yazses.text.situation import Rules, Situation
from yazses.text.vocabulary import Vocabulary

DATA = Path(__file__).parents[1] / "data/text"
CLOSING_PHRASE = "press enter"


class Case(NamedTuple):
    target: str
    said: str
    wanted: str
    """`<NL>` is a line break, and other words in angle brackets are keys."""


def cases(folder=DATA):
    return [Case(*line.split("\t")) for line in _lines(folder / "developer.tsv")[1:]]


def sentences(folder=DATA):
    return _lines(folder / "ordinary.txt")


def project(root, folder=DATA):
    listed = _lines(folder / "names.txt")
    identifiers = [
        name
        for name in listed
        if name.isidentifier() and name[1:] != name[1:].lower().replace("_", "")
    ]
    repositories.repository(root, {})
    for name in sorted(set(listed) - set(identifiers), key=len, reverse=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    (root / "code").write_text("\n".join(identifiers))
    return root


def names_of(root):
    return Names(index(root))


@functools.cache
def _rules():
    return Rules(load_grammar("en", pytest.fail), Vocabulary(), closing_phrase=CLOSING_PHRASE)


def situation(target, names=None):
    """A `gui` has no terminal, and so no repository."""
    program = act.Target(1, "", "tty", act.Program(kind=target))
    where, names = (act.Target(1), None) if target == "gui" else (program, names)
    return Situation(_rules(), where, act.Profile(newline="paste"), 0, names=names or Names())


def typed(said, target="agent", names=None):
    return "".join(map(_shown, Interpreter().hear(said, situation(target, names))))


def _shown(action):
    match action:
        case act.Text(text):
            return text
        case act.LineBreak():
            return "<NL>"
    return f"<{str(action).upper().replace('ESCAPE', 'ESC')}>"


def _lines(path):
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]

"""Gather the grammar files, the vocabulary and the settings into the interpreter's rules."""

from importlib import resources
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from yazses import paths
from yazses.config.files import read_text
from yazses.config.reader import Warn
from yazses.config.schema import Application, Language, Settings
from yazses.core import vocabulary
from yazses.core.actions import GUI, Profile
from yazses.core.commands.grammar import Grammar
from yazses.core.commands.grammar_file import read_into
from yazses.core.commands.interpreter import Rules
from yazses.core.commands.words import plain
from yazses.core.faults import YazsesError


def load_rules(settings: Settings, warn: Warn) -> Rules:
    """A bad line or file is reported to `warn`, and the rest still loads."""
    return Rules(
        load_grammar(settings.stt.language, warn),
        load_vocabulary(warn),
        guard_enter=settings.cmdsafety.enabled,
        send_to=settings.sendto.enabled,
        closing_phrase=settings.commands.closing_phrase,
        spoken_punctuation=settings.text.spoken_punctuation,
        drop_fillers=settings.text.drop_fillers,
    )


def load_grammar(language: str, warn: Warn) -> Grammar:
    """A file named for a language counts for that one alone, but English counts for all."""

    def in_force(file: Path) -> bool:
        name = file.stem.lower()
        return language == "auto" or name in ("en", language) or name not in get_args(Language)

    def order(file: Path) -> tuple[bool, str]:
        return file.stem.lower() != "en", file.name

    shipped = Path(str(resources.files("yazses.grammars") / "en.txt")).parent
    files = [
        file
        for folder in (shipped, paths.grammars_dir())
        for file in sorted(_text_files(folder), key=order)
        if in_force(file)
    ]
    grammar = Grammar(list(dict.fromkeys([language, *(file.stem.lower() for file in files)])))
    for file in files:
        _report(file, read_into(grammar, _read(file, warn)), warn)
    return grammar


def load_vocabulary(warn: Warn) -> vocabulary.Vocabulary:
    words, problems = vocabulary.parse(_read(paths.vocabulary_file(), warn))
    _report(paths.vocabulary_file(), problems, warn)
    return words


def fingerprint() -> list[tuple[Path, int, int]]:
    """Changes whenever one of the user's files does."""
    stamps = []
    for file in (paths.vocabulary_file(), *_text_files(paths.grammars_dir())):
        try:
            stamps.append((file, file.stat().st_mtime_ns, file.stat().st_size))
        except OSError:
            continue
    return stamps


def profile_of(application: str, settings: Settings, grammar: Grammar) -> Profile:
    """An unknown application counts as a terminal."""
    chosen = settings.applications.get(application, Application())
    is_gui = chosen.kind == "gui" or (
        chosen.kind == "auto" and plain(application) in grammar.tables["gui"]
    )
    profile = replace(
        GUI if is_gui else Profile(), delivery=chosen.delivery, auto_submit=chosen.auto_submit
    )
    return profile if chosen.newline == "auto" else replace(profile, newline=chosen.newline)


def _text_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][xX][tT]"))


def _read(file: Path, warn: Warn) -> str:
    try:
        return read_text(file)
    except YazsesError as error:
        warn(error.detail)
        return ""


def _report(file: Path, problems: list[tuple[int, str]], warn: Warn) -> None:
    for number, problem in problems:
        warn(f"{file}:{number}: {problem}.")

"""Gather the grammar files, the vocabulary and the settings into the interpreter's rules."""

import contextlib
import os
from importlib import resources
from pathlib import Path
from typing import get_args

from yazses import paths
from yazses.actions import GUI, Profile, Role
from yazses.config.files import read_text
from yazses.config.reader import Warn
from yazses.config.schema import Application, Language, Settings
from yazses.faults import YazsesError
from yazses.text import vocabulary
from yazses.text.grammar import Grammar
from yazses.text.grammar_file import read_into
from yazses.text.situation import Rules
from yazses.text.words import plain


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
        cleanup=settings.text.cleanup,
        shell_lines=settings.text.shell_lines,
    )


def load_grammar(language: str, warn: Warn) -> Grammar:
    """A file that is named for a language is used only for that one. English is always used."""

    def order(file: Path) -> tuple[bool, str]:
        return file.stem.lower() != "en", file.name

    shipped = Path(str(resources.files("yazses.grammars") / "en.txt")).parent
    files = [file for file in sorted(shipped.glob("*.txt"), key=order) if _counts(file, language)]
    for file in sorted(_own_files(warn), key=order):
        if reason := _why_skipped(file, language):
            warn(f"{file} is skipped: {reason}.")
        else:
            files.append(file)
    grammar = Grammar(list(dict.fromkeys([language, *(file.stem.lower() for file in files)])))
    for file in files:
        own = stem if (stem := file.stem.lower()) in get_args(Language) and stem != "auto" else ""
        _report(file, read_into(grammar, _read(file, warn), own), warn)
    return grammar


def load_vocabulary(warn: Warn) -> vocabulary.Vocabulary:
    words, problems = vocabulary.parse(_read(paths.vocabulary_file(), warn))
    _report(paths.vocabulary_file(), problems, warn)
    return words


def fingerprint() -> list[tuple[Path, int, int]]:
    """Return a value that changes whenever one of the user's files does."""
    stamps = []
    for file in (paths.vocabulary_file(), *_own_files(warn=lambda _problem: None)):
        with contextlib.suppress(OSError):
            stamps.append((file, file.stat().st_mtime_ns, file.stat().st_size))
    return stamps


def role_of(name: str, grammar: Grammar) -> Role:
    """Return the section that lists a program's name or a window's class."""
    words = plain(name)
    return next((role for role in get_args(Role) if words in grammar.tables.get(role, ())), "")


def application_role(application: str, settings: Settings, grammar: Grammar) -> Role:
    match settings.applications.get(application, Application()).kind:
        case "gui":
            return "gui"
        case "terminal":
            return "terminals"
    return role_of(application, grammar)


def profile_of(
    application: str, settings: Settings, grammar: Grammar, fitting: Profile | None = None
) -> Profile:
    """The user's settings win over the `fitting` profile, which suits what was found."""
    chosen = settings.applications.get(application, Application())
    is_gui = application_role(application, settings, grammar) == "gui"
    usual = fitting or (GUI if is_gui else Profile())
    return Profile(
        usual.delivery if chosen.delivery == "auto" else chosen.delivery,
        usual.newline if chosen.newline == "auto" else chosen.newline,
        chosen.auto_submit,
    )


def _own_files(warn: Warn) -> list[Path]:
    """All that the user's grammars folder holds, less hidden files and editors' backups."""
    try:
        found = sorted(paths.grammars_dir().iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        warn(f"{paths.grammars_dir()}: {error.strerror}.")
        return []
    return [file for file in found if file.name[0] != "." and file.name[-1] not in "~#"]


def _counts(file: Path, language: str) -> bool:
    name = file.stem.lower()
    return language == "auto" or name in ("en", "auto", language) or name not in get_args(Language)


def _why_skipped(file: Path, language: str) -> str | None:
    if not os.path.isfile(file):  # noqa: PTH113 Before Python 3.14, `Path.is_file` can raise.
        return "it is a folder, a broken link or otherwise no file"
    if file.suffix.lower() != ".txt":
        return "a grammar's name ends in .txt"
    if not _counts(file, language):
        return (
            f"{file.stem!r} is a language's code, and stt.language is {language!r}. "
            f"Name it {file.stem}-phrases.txt to use it with every language"
        )
    return None


def _read(file: Path, warn: Warn) -> str:
    try:
        return read_text(file)
    except YazsesError as error:
        warn(error.detail)
        return ""


def _report(file: Path, problems: list[tuple[int, str]], warn: Warn) -> None:
    for number, problem in problems:
        warn(f"{file}:{number}: {problem}.")

"""The verbs that list and edit the user's vocabulary."""

from pathlib import Path

from yazses import paths
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say, warn
from yazses.config.files import MAX_BYTES, read_text
from yazses.faults import Fault, YazsesError

MOST_SCANNED = 500


def register(verbs: Verbs) -> None:
    vocab = add_group(verbs, "vocab", "Teach YazSes your words.", "yazses vocab scan .")
    parser = add_verb(vocab, "add", add, 'yazses vocab add Grafana "cube control -> kubectl"')
    parser.add_argument("entries", nargs="+", metavar="TERM")
    parser = add_verb(vocab, "remove", remove, 'yazses vocab remove Grafana "cube control"')
    parser.add_argument("entries", nargs="+", metavar="TERM")
    add_verb(vocab, "list", list_entries, "yazses vocab list")
    parser = add_verb(vocab, "scan", scan, "yazses vocab scan ~/src/project")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")


def add(arguments: Arguments) -> None:
    """Add terms to listen for, or replacements."""
    from yazses.config.vocabulary_file import VocabularyFile

    VocabularyFile().add(arguments.entries)
    _warn_if_too_large()


def remove(arguments: Arguments) -> None:
    """Remove terms, or replacements by their left side."""
    from yazses.config.vocabulary_file import VocabularyFile

    VocabularyFile().remove(arguments.entries)
    _warn_if_too_large()


def list_entries(arguments: Arguments) -> None:
    """Print the terms and replacements in force."""
    from yazses.config.rules import load_vocabulary

    read_text(paths.vocabulary_file())  # An unreadable file is an error here, not an empty list.
    words = load_vocabulary(warn)
    for term in words.terms:
        if term not in words.replacements.values():
            print(term)
    for said, written in words.replacements.items():
        print(f"{said} -> {written}")


def scan(arguments: Arguments) -> None:
    """Learn a repository's identifiers and file names. A new scan replaces the last one."""
    from yazses.config.scan import Scan, distinctive_terms
    from yazses.config.vocabulary_file import VocabularyFile, name_of

    if not (folder := arguments.folder.resolve()).is_dir():
        raise YazsesError(Fault.NO_SUCH_FOLDER, f"{arguments.folder}:")
    opening, closing = f"# Scanned from {str(folder)!r}", "# End of the scan"
    file = VocabularyFile()
    lines, bare = list(file.lines), [line.strip() for line in file.lines]
    if opening in bare and closing in bare[(start := bare.index(opening)) :]:
        del lines[start : bare.index(closing, start) + 1]
    known = set(map(name_of, lines))
    terms = [
        term for term in distinctive_terms(Scan(folder), MOST_SCANNED) if name_of(term) not in known
    ]
    file.lines = [*lines, opening, *terms, closing]
    file.save()
    _warn_if_too_large()
    say(f"Learnt {len(terms)} terms; they are in {paths.vocabulary_file()}.")


def _warn_if_too_large() -> None:
    if (path := paths.vocabulary_file()).stat().st_size > MAX_BYTES:
        warn(f"{path} is still over 1 MiB, so it is not read. Remove more.")

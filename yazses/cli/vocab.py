"""Edit `vocabulary.txt`, keeping the user's comments, order and line ends."""

from pathlib import Path

from yazses import paths
from yazses.cli.verbs import Arguments, Verbs, add_group, add_verb, say, warn
from yazses.config.files import MAX_BYTES, TextFile, open_to_edit, read_text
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
    from yazses.characters import typable
    from yazses.text import vocabulary

    entries = [typable(entry).strip() for entry in arguments.entries]
    for entry in entries:
        words, _problems = vocabulary.parse(entry)
        if not words.terms and not words.replacements:
            raise YazsesError(Fault.BAD_TERM, f"{entry!r}:")
    file, names = _open(), {_name(entry) for entry in entries}
    # New entries go at the top, where the next scan of a folder will not replace them.
    _save(file, [*dict.fromkeys(entries), *_without(names, file.lines)])


def remove(arguments: Arguments) -> None:
    """Remove terms, or replacements by their left side."""
    file, names = _open(), {_name(entry) for entry in arguments.entries}
    if absent := names - set(map(_name, file.lines)):
        raise YazsesError(Fault.NO_SUCH_TERM, f"{', '.join(sorted(absent))}:")
    _save(file, _without(names, file.lines))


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
    from yazses.config.scan import distinctive_terms

    if not (folder := arguments.folder.resolve()).is_dir():
        raise YazsesError(Fault.NO_SUCH_FOLDER, f"{arguments.folder}:")
    opening, closing = f"# Scanned from {str(folder)!r}", "# End of the scan"
    file = _open()
    lines, bare = list(file.lines), [line.strip() for line in file.lines]
    if opening in bare and closing in bare[(start := bare.index(opening)) :]:
        del lines[start : bare.index(closing, start) + 1]
    known = set(map(_name, lines))
    terms = [term for term in distinctive_terms(folder, MOST_SCANNED) if _name(term) not in known]
    _save(file, [*lines, opening, *terms, closing])
    say(f"Learnt {len(terms)} terms; they are in {paths.vocabulary_file()}.")


def _name(entry: str) -> str:
    return entry.partition("->")[0].strip().lower()


def _without(names: set[str], lines: list[str]) -> list[str]:
    return [line for line in lines if _name(line) not in names]


def _open() -> TextFile:
    return open_to_edit(paths.vocabulary_file())


def _save(file: TextFile, lines: list[str]) -> None:
    file.save(line if line.endswith(("\r", "\n")) else line + file.line_end for line in lines)
    if file.path.stat().st_size > MAX_BYTES:
        warn(f"{file.path} is still over 1 MiB, so it is not read. Remove more.")

"""Find the words of a repository that an engine would not spell right unaided."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

MOST_TERMS = 500
MOST_FILES = 20_000
LARGEST_FILE = 256_000
NEVER = GitIgnoreSpec.from_lines(
    [".*", "node_modules/", "vendor/", "*.lock", "*-lock.*", "*.min.*", "*.svg", "*.pem", "*.key"]
)

_IDENTIFIER = re.compile(r"\b[A-Za-z][A-Za-z0-9_]{3,31}\b")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_IMPORTED = re.compile(r"^\s*(?:from|import|use) ([a-z]{6,20})\b", re.MULTILINE)
_FILE_NAME = re.compile(r"[A-Za-z][\w.-]{4,31}")


def distinctive_terms(root: Path) -> list[str]:
    """Return the best terms first. Use in many files counts for more than repeats in one."""
    scores: Counter[str] = Counter()
    for count, file in enumerate(_files(root, [(root, NEVER)])):
        if count >= MOST_FILES:
            break
        if not (text := _source(file)):
            continue
        uses = Counter(word for word in _IDENTIFIER.findall(text) if _is_compound(word))
        uses.update(_IMPORTED.findall(text))
        for term, times in uses.items():
            scores[term] += 10 + round(math.log2(times))
        if _FILE_NAME.fullmatch(file.name):
            scores[file.name] += 30
    if _FILE_NAME.fullmatch(name := root.resolve().name):
        scores[name] = max(scores.values(), default=0) + 1
    return [term for term, _ in scores.most_common(MOST_TERMS)]


def _is_compound(word: str) -> bool:
    """Whether it has two to four parts that can be said. Keys and hashes have many tiny ones."""
    parts = _PART.findall(word)
    return 2 <= len(parts) <= 4 and len(word) / len(parts) >= 2.5 and not re.search(r"\d{4}", word)


def _files(folder: Path, ignores: list[tuple[Path, GitIgnoreSpec]]) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        return
    if lines := _source(folder / ".gitignore").splitlines():
        ignores = [*ignores, (folder, GitIgnoreSpec.from_lines(lines))]
    for entry in entries:
        slash = "/" if entry.is_dir() else ""
        verdicts = [
            spec.check_file(f"{entry.relative_to(base)}{slash}").include for base, spec in ignores
        ]
        # The deepest .gitignore that matches decides, so it can bring an ignored path back.
        if entry.is_symlink() or next((v for v in reversed(verdicts) if v is not None), False):
            continue
        yield from _files(entry, ignores) if slash else [entry]


def _source(file: Path) -> str:
    with contextlib.suppress(OSError, UnicodeDecodeError):
        if file.is_file() and file.stat().st_size <= LARGEST_FILE:
            text = file.read_text("utf-8-sig")
            return "" if "\0" in text else text
    return ""

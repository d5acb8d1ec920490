"""Edit `vocabulary.txt`, keeping the user's comments, order and line ends."""

from collections.abc import Iterable

from yazses import paths
from yazses.characters import typable
from yazses.config.files import open_to_edit
from yazses.faults import Fault, YazsesError
from yazses.text import vocabulary


class VocabularyFile:
    def __init__(self) -> None:
        self._file = open_to_edit(paths.vocabulary_file())
        self.lines = list(self._file.lines)

    def add(self, entries: Iterable[str]) -> None:
        """New entries go at the top, where the next scan of a folder will not replace them."""
        entries = [typable(entry).strip() for entry in entries]
        for entry in entries:
            words, _problems = vocabulary.parse(entry)
            if not words.terms and not words.replacements:
                raise YazsesError(Fault.BAD_TERM, f"{entry!r}:")
        self._drop(entries)
        self.lines[:0] = dict.fromkeys(entries)
        self.save()

    def remove(self, entries: list[str]) -> None:
        if absent := set(map(name_of, entries)) - set(map(name_of, self.lines)):
            raise YazsesError(Fault.NO_SUCH_TERM, f"{', '.join(sorted(absent))}:")
        self._drop(entries)
        self.save()

    def save(self) -> None:
        end = self._file.line_end
        self._file.save(line if line.endswith(("\r", "\n")) else line + end for line in self.lines)

    def _drop(self, entries: list[str]) -> None:
        names = set(map(name_of, entries))
        self.lines = [line for line in self.lines if name_of(line) not in names]


def name_of(entry: str) -> str:
    return vocabulary.entry_in(entry)[0].lower()

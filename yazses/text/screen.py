"""What we believe is on the screen. Erasing uses what is certain, and the Enter guard all of it."""

from itertools import accumulate

import regex
from rapidfuzz.distance import Prefix

from yazses.actions import Action, Erase, Target, Text
from yazses.faults import Fault, YazsesError

MOST_WINDOWS = 32
MOST_STRETCHES = 12
MOST_PIECES = 200


class Screen:
    def __init__(self) -> None:
        self._place: object = None
        self._pieces: list[str] = []
        """Dictations that are certainly just before the cursor."""
        self._unsent: dict[object, list[str]] = {}
        """For each place, earlier stretches of our text that may still be on its line."""
        self._before: list[str] = []
        self._sees_keys = True

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def enter(self, target: Target, *, sees_keys: bool = True) -> None:
        """Begin the actions of one dictation."""
        self._sees_keys = sees_keys
        if target.place != self._place:
            self.lose_cursor()
            self._place = target.place
        self._before = self._stretches()

    def lose_cursor(self) -> None:
        stretches = self._stretches()[-MOST_STRETCHES:]
        self._unsent.pop(self._place, None)
        self._unsent = dict([*self._unsent.items(), (self._place, stretches)][-MOST_WINDOWS:])
        self._pieces = []

    def fail(self) -> None:
        """The actions stopped part-way, so what they were to erase or submit may still be there."""
        self.lose_cursor()
        self._unsent[self._place] = self._before + self._unsent[self._place]

    def clear_line(self) -> None:
        self._unsent.pop(self._place, None)
        self._pieces = []

    def possible_lines(self) -> list[str]:
        """Between two stretches the user may have pressed anything, their own Enter included.

        Where their keys are not seen, the same holds between any two dictations.
        """
        stretches = self._stretches()
        tails = [stretches[start:] for start in range(len(stretches))]
        return [*stretches, *(gap.join(tail) for tail in tails[:-1] for gap in (" ", ""))]

    def add(self, text: str) -> None:
        if len(self._pieces) >= MOST_PIECES:
            self._pieces[:2] = ["".join(self._pieces[:2])]
        self._pieces.append(text)

    def join_to(self, opening: str) -> None:
        """Count the latest piece as part of the one before, if that is `opening`."""
        if len(self._pieces) > 1 and self._pieces[-2].endswith(opening):
            self._pieces[-2:] = ["".join(self._pieces[-2:])]

    def scratch(self, longest_erasable: float) -> list[Action]:
        if not self._pieces:
            raise YazsesError(Fault.CANNOT_ERASE)
        return self._shorten(len(self.text) - len(self._pieces[-1]), longest_erasable)

    @property
    def latest(self) -> str:
        return "".join(self._pieces[-1:])

    def amend(self, new: str, longest_erasable: float) -> list[Action]:
        """Make `new` of the latest piece, by erasing back to the first difference."""
        old, start = self.latest, len(self.text) - len(self.latest)
        same = Prefix.similarity(old, new)
        erased = self._shorten(start + same, longest_erasable)
        self._pieces[len(self._pieces) - bool(same) :] = [new]
        return [*erased, *map(Text, filter(None, [new[same:]]))]

    def delete_words(self, count: int, longest_erasable: float) -> list[Action]:
        starts = [word.start() for word in regex.finditer(r"(?<!\s)\s*\S+", self.text)]
        if count > len(starts):
            raise YazsesError(Fault.CANNOT_ERASE)
        return self._shorten(starts[-count], longest_erasable)

    def _shorten(self, length: int, longest_erasable: float) -> list[Action]:
        ends = accumulate(map(len, self._pieces))
        touched = (piece for piece, end in zip(self._pieces, ends, strict=True) if end > length)
        if any(len(piece) > longest_erasable for piece in touched):
            raise YazsesError(Fault.CANNOT_ERASE)
        old, new = _graphemes(self.text), _graphemes(self.text[:length])
        while len(self.text) > length:
            last = self._pieces.pop()
            if kept := last[: max(0, length - len(self.text))]:
                self._pieces.append(kept)
        # An accent said on its own has merged with the letter before, which goes with it.
        same = len(new) if new == old[: len(new)] else len(new) - 1
        return [Erase(len(old) - same), *map(Text, new[same:])]

    def _stretches(self) -> list[str]:
        early, late = self._pieces[:-MOST_STRETCHES], self._pieces[-MOST_STRETCHES:]
        ours = [self.text] if self._sees_keys else ["".join(early), *late]
        return [each for each in (*self._unsent.get(self._place, ()), *ours) if each]


def _graphemes(text: str) -> list[str]:
    return regex.findall(r"\X", text)

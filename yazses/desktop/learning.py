"""Name the key, button or chord that the user presses."""

from collections.abc import Generator, Iterable

from yazses.config import triggers
from yazses.desktop.chords import Codes
from yazses.faults import Fault, YazsesError

Moves = Generator[tuple[str, bool], None, None]
"""Each is a key's name, and whether it went down. The first has no name: it says "ready"."""

NAMES = [
    name
    for name in (*triggers.MODIFIERS, *triggers.SPARE_KEYS, *triggers.TYPING_KEYS)
    if name not in triggers.EITHER_SIDE
]


def first_trigger(seen: Iterable[tuple[str, bool]]) -> str:
    """Return what was down when the first of those keys came up, with modifiers of either side."""
    down: list[str] = []
    for name, is_down in seen:
        if is_down and name not in down:
            down.append(name)
        elif not is_down and name in down:
            plain = [each.removeprefix("left_").removeprefix("right_") for each in down]
            return "+".join(plain if len(set(plain)) == len(down) > 1 else down)
    raise YazsesError(Fault.NOTHING_PRESSED)


def names_by_code(codes: Codes) -> dict[int, str]:
    return {code: name for name in reversed(NAMES) for code in codes(name)}

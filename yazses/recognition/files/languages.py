"""Decide the languages of utterances in a row, from what was identified in each alone."""

import math
from collections.abc import Mapping, Sequence

from yazses.recognition.engine import EXPECTED_ODDS

Chances = Mapping[str, float]


def likeliest_path(utterances: Sequence[Chances], expected: str) -> list[str]:
    """This is Viterbi's algorithm, in which a change to an unexpected language has a cost."""
    paths: dict[str, tuple[float, list[str]]] = {expected: (0.0, [])}
    for chances in utterances:
        best, its_path = max(paths.values())
        before, paths = paths, {}
        for language, chance in chances.items():
            changing = best - math.log(EXPECTED_ODDS) * (language != expected), its_path
            score, path = max(before.get(language, changing), changing)
            paths[language] = score + math.log(chance + 1e-9), [*path, language]
    return max(paths.values())[1]

"""Punctuate the join of two phrases as a reading across it does.

Read alone, a phrase ends like a sentence and starts like one, even where the speaker only paused to
think. The sound on both sides of the pause tells which it was.
"""

import re
from difflib import SequenceMatcher

from yazses.core.text import join_phrases

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_BETWEEN = re.compile(r"[.,;:!?…]* ")
_CAPITAL_BY_NATURE = re.compile(r"I\b|.+[A-Z]")
NEAR = 60
"""Characters on each side of the join that are looked for."""


def mended(before: str, after: str, across: str) -> str:
    """Only marks and one letter's case change, and only if `across` has the words at the join."""
    left = list(_WORD.finditer(before, max(0, len(before) - NEAR)))
    right, heard = list(_WORD.finditer(after, 0, NEAR)), list(_WORD.finditer(across))
    if not (at := _place(_plain(left), _plain(right), _plain(heard))):
        return join_phrases(before, after)
    end, start = left[-1].end(), right[0].start()
    had = f"{before[end:]}{after[:start].strip()} "
    between = across[heard[at - 1].end() : heard[at].start()]
    if not (_BETWEEN.fullmatch(had) and _BETWEEN.fullmatch(between)):
        return join_phrases(before, after)
    initial = after[start]
    if heard[at][0][0].islower() and not _CAPITAL_BY_NATURE.match(right[0][0]):
        initial = initial.lower()
    elif between.strip() in (".", "!", "?") and right[0][0].islower():
        initial = initial.title()
    return before[:end] + between + initial + after[start + 1 :]


def _plain(words: list[re.Match[str]]) -> list[str]:
    return [word[0].casefold() for word in words]


def _place(left: list[str], right: list[str], heard: list[str]) -> int | None:
    """The index in `heard` of the first word after the join, going by the longest run beside it."""
    runs = SequenceMatcher(None, left + right, heard, autojunk=False).get_matching_blocks()
    beside = [run for run in runs if run.a <= len(left) <= run.a + run.size and run.size > 1]
    if not (left and right and beside):
        return None
    run = max(beside, key=lambda run: run.size)
    at = run.b + len(left) - run.a
    return at if 0 < at < len(heard) else None

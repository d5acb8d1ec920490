"""Join the texts of two phrases, with the help of the text that was decoded across their seam.

Decoded alone, a phrase starts and ends like a sentence, even where the speaker only paused to
think. To round it off the model may add a word, and a faint one at the cut may fall to both phrases
or to neither. The sound on both sides of the pause tells what was said.
"""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from msgspec import Struct

from yazses.characters import UNSPACED_SCRIPT, separator
from yazses.recognition.engine import SuggestTerms
from yazses.recognition.seams.spelling import as_unfinished, lost_dot, no_terms, starts_with_name

_WORD = re.compile(rf"(?=\w){UNSPACED_SCRIPT}|(?:(?!{UNSPACED_SCRIPT})\w|(?<=\w)['’](?=\w))+")
_MARKS = "[.,;:!?…。、，；：！？]*"
_SPACED = re.compile(rf"{_MARKS} (?:(?:[^\W\d]|['’])+{_MARKS} )*")
_UNSPACED = re.compile(rf"{_MARKS} ?")
_CAPITAL_BY_NATURE = re.compile(r"I\b|.+[A-Z]")
NEAR = 60
"""This many characters on each side of the seam are compared."""
REACH = 30
"""Only this many characters at the end may change, as earlier ones may have been typed."""
ANCHOR = 2
"""Both texts must share this many words in a row."""
MOST_DROPPED, MOST_ADDED = 1, 2


class _Gap(Struct, frozen=True):
    """The words on each side of a seam, as indexes into the phrases and the text across it."""

    left: int
    right: int
    heard_left: int
    heard_right: int


def join_phrases(before: str, after: str, terms: SuggestTerms = no_terms) -> str:
    """Join two phrases. An engine ends each with a full stop, even in mid-sentence."""
    if after[:1].islower():
        kept = as_unfinished(before) if starts_with_name(after, terms) else before.rstrip(".…")
        before = kept + lost_dot(before, len(kept))
    return before + separator(before, after) + after


def mended(before: str, after: str, across: str, terms: SuggestTerms = no_terms) -> str:
    """Join two texts, mending only the seam. The phrases' own words are the more reliable."""
    left = list(_WORD.finditer(before, max(0, len(before) - NEAR)))
    right, heard = list(_WORD.finditer(after, 0, NEAR)), list(_WORD.finditer(across))
    if not (left and right and (gap := _gap(_plain(left), _plain(right), _plain(heard)))):
        return join_phrases(before, after, terms)
    first, heard_first = right[gap.right - len(left)], heard[gap.heard_right]
    end, start = left[gap.left].end(), first.start()
    space = " " if gap.right > len(left) else ""
    had = f"{before[end:]}{space}{after[:start].strip()} "
    between = across[heard[gap.heard_left].end() : heard_first.start()]
    plain = _SPACED if separator(before[:end], first[0]) else _UNSPACED
    if len(before) - end > REACH or not (plain.fullmatch(had) and plain.fullmatch(between)):
        return join_phrases(before, after, terms)
    initial = _initial(after[start:], first[0], heard_first[0], between, terms)
    dot = "" if between.startswith(".") else lost_dot(before, end)
    return before[:end] + dot + between + initial + after[start + 1 :]


def _initial(text: str, word: str, heard: str, marks: str, terms: SuggestTerms) -> str:
    """The first letter of `text`, whose first `word` was `heard` after these `marks`."""
    if heard[0].islower():
        is_camel_case = not heard.islower() and heard[1:] == word[1:]
        return text[0] if _CAPITAL_BY_NATURE.match(word) and not is_camel_case else text[0].lower()
    opens_sentence = re.search(r"(?<!\.)[.!?] $", marks) and not heard[1:2].isupper()
    is_ordinary = word.islower() and not starts_with_name(text, terms)
    return text[0].title() if opens_sentence and is_ordinary else text[0]


def _plain(words: list[re.Match[str]]) -> list[str]:
    return [word[0].casefold() for word in words]


def _gap(left: list[str], right: list[str], heard: list[str]) -> _Gap | None:
    cut = len(left)
    matches = SequenceMatcher(None, left + right, heard, autojunk=False).get_matching_blocks()
    # A word that both phrases have is matched on one side only, but it anchors the other too.
    twin = {cut - 1, cut + 1} if left[-1] == right[0] else set()
    runs = [run for run in matches if run.size + bool(twin & {run.a, run.a + run.size}) >= ANCHOR]
    for one, other in pairwise(runs):
        end, heard_end = one.a + one.size, one.b + one.size
        dropped, added = other.a - end, other.b - heard_end
        is_slight = dropped <= MOST_DROPPED and added <= MOST_ADDED and not (dropped and added)
        if is_slight and end <= cut <= other.a:
            return _Gap(end - 1, other.a, heard_end - 1, other.b)
    if not (beside := [run for run in runs if run.a <= cut <= run.a + run.size]):
        return None
    run = max(beside, key=lambda run: run.size)
    at = run.b + cut - run.a
    return _Gap(cut - 1, cut, at - 1, at) if 0 < at < len(heard) else None

"""Apply a self-correction: "use a list, no wait, a set".

A *cue* comes between the words that are taken back and their *repair*. Every cue is also ordinary
speech, so the weaker it is, the more plainly the repair must *echo* the words that it replaces.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from yazses.text.words import longest
from yazses.text.writing import english
from yazses.text.writing.numbers import is_number
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens

REACH = 20
"""No more words than this are taken back."""
NEAR = 4
"""A short repair has at most this many words, and replaces about as many."""
_QUOTING = english.words("say said says by")
_AFTER_A_VALUE = english.PREPOSITIONS | english.CONJUNCTIONS | english.words("am pm p.m a.m") | {""}
"""Any other word may start a new clause, as in "on Monday, sorry, Tuesday is bad too"."""
_OPENS_A_PHRASE = english.DETERMINERS | english.PREPOSITIONS
_NEEDS_A_NOUN = _OPENS_A_PHRASE | english.words("next last")
_CLEAR = english.words("clear undoing")
_NEGATION = re.compile(r"not|never|no|\w+n't")


class Echo(IntEnum):
    NONE = 0
    FAINT = 1
    """The repair starts with the same word, or with one of the same class."""
    PLAIN = 2
    """It is also short, or it has the same kind of value, such as a number or a day."""
    RESTART = 3
    """It starts with the same two words, or asks the question again."""
    NEVER = 4


class Cue(Struct):
    start: int
    stop: int
    strengths: list[str]


def repair(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    cue, previous = _cue(tables, tokens, at), tokens.get(at - 1)
    if not cue.strengths or not previous.key or "?" in previous.after or cue.stop == len(tokens):
        return None
    first = tokens.sentence_start(at - 1, REACH - 1)
    start, echo = _taken_back(tables, tokens, first, cue)
    if start is None or echo < _needed(tables, tokens, first, cue):
        return None
    if not tokens.starts_sentence(start) and tokens.starts_sentence(cue.stop):
        _lower(tokens, cue.stop, like=start)
    edit = tokens.removed(start, cue.stop)
    return _keeping_the_rest(tables, tokens, edit, cue)


def unsettled(tokens: Tokens, least: int) -> int:
    """A cue among the last words can take back all of its sentence."""
    return len(tokens) - tokens.sentence_start(len(tokens) - least, REACH)


def _cue(tables: Tables, tokens: Tokens, start: int) -> Cue:
    stop, found = start, {}
    while True:
        if tokens.get(stop).key in tables.fillers:
            stop += 1
        elif entry := longest(tables.cues, tokens.keys(stop, stop + 3)):
            found[tokens.keys(stop, stop + entry[1])] = entry[0]
            stop += entry[1]
        else:
            return Cue(start, stop, [each for each in found.values() if each != "link"])


def _needed(tables: Tables, tokens: Tokens, first: int, cue: Cue) -> Echo:
    strong = [each for each in cue.strengths if each != "hedge"]
    is_closed, is_whole = bool(tokens[cue.stop - 1].after), tokens.flows(cue.start, cue.stop)
    is_clear = not _CLEAR.isdisjoint(strong)
    hesitates = not tables.fillers.isdisjoint(tokens.keys(cue.start - 1, cue.stop))
    if not is_closed and not is_whole and tokens[cue.stop - 1].key == "no":
        return Echo.NEVER  # "No wait, no fuss"
    if tokens.starts_sentence(cue.start):
        if is_closed and is_clear:
            return Echo.NONE if "undoing" in strong else Echo.FAINT
        return Echo.PLAIN if is_clear or len(cue.strengths) > 1 else Echo.NEVER
    if not tokens[cue.start - 1].after and not hesitates:
        return Echo.NONE if len(strong) > 1 and is_whole else Echo.RESTART if strong else Echo.NEVER
    if (is_clear and is_closed) or len(cue.strengths) > 1:
        return Echo.NONE
    return Echo.FAINT if is_clear else _needed_by_one_word(tables, tokens, first, cue)


def _needed_by_one_word(tables: Tables, tokens: Tokens, first: int, cue: Cue) -> Echo:
    """In "it was not love, no, it was habit" and "by soon, I mean today" nothing is taken back."""
    earlier = tokens.keys(first, cue.start)
    is_denial = tokens[cue.start].key == "no" and any(map(_NEGATION.fullmatch, earlier))
    if is_denial or not _QUOTING.isdisjoint(earlier[-NEAR:]):
        return Echo.NEVER
    if cue.strengths == ["hedge"] or not tables.is_english:
        return Echo.PLAIN if _kind(tables, tokens, cue.stop) else Echo.NEVER
    is_one_word = not tokens.key_after(cue.stop) and not tokens[cue.stop - 1].after
    is_named = cue.strengths == ["naming"] and tokens[cue.start].key != "make"
    return Echo.NONE if is_named and is_one_word else Echo.PLAIN


def _taken_back(tables: Tables, tokens: Tokens, first: int, cue: Cue) -> tuple[int | None, Echo]:
    """Return where the replaced words start, and how plainly the repair shows that."""
    end, new = cue.start, tokens.keys(cue.stop, cue.stop + NEAR)
    backwards = range(end - 1, first - 1, -1)
    near = backwards[: NEAR + 2]
    length = next((n for n in range(1, NEAR + 1) if not tokens.key_after(cue.stop + n - 1)), 0)
    for at in backwards:
        if len(new) > 1 and at + 2 <= end and tokens.keys(at, at + 2) == new[:2]:
            return at, Echo.RESTART
    if new[0] in english.QUESTION_WORDS:
        asked = [at for at in backwards if tokens[at].key in english.QUESTION_WORDS]
        if asked and not tokens.key_before(asked[-1]):
            return asked[-1], Echo.RESTART
    kind = _kind(tables, tokens, cue.stop)
    if alike := [at for at in near if kind and _kind(tables, tokens, at) == kind]:
        old = _value(tables, tokens, alike[0])
        rest = tokens.key_after(_value(tables, tokens, cue.stop).stop - 1)
        fits = rest in _AFTER_A_VALUE or rest == tokens[old.stop].key or (rest,) in tables.units
        return old.start, Echo.PLAIN if fits else Echo.FAINT
    for at in backwards:
        if tokens[at].key == new[0] or {tokens[at].key, new[0]} <= {"a", "an"}:
            is_alike = length and at in near and new[0] not in english.PRONOUNS
            return at, Echo.PLAIN if is_alike and length <= end - at + 1 else Echo.FAINT
    for offset, key in enumerate(new[1 : length or NEAR], 1):
        for at in near[: NEAR - 1]:
            is_shared = tokens[at].key == key and key not in english.SMALL_WORDS
            if is_shared and at - offset >= first and new[0] not in english.ADVERBS:
                return at - offset, Echo.PLAIN if length else Echo.FAINT
    return _guessed(tables, tokens, first, cue, is_short=bool(length)), Echo.NONE


def _guessed(tables: Tables, tokens: Tokens, first: int, cue: Cue, *, is_short: bool) -> int | None:
    """With no echo, the class of the repair's first words must show what it replaces."""
    opening, last = tokens[cue.stop], cue.start - 1
    near = range(last, first - 1, -1)[: NEAR + 2]
    for kin in (english.DETERMINERS, english.PREPOSITIONS):
        if opening.key in kin:
            return next((at for at in near if tokens[at].key in kin), None)
    second = tokens.key_after(cue.stop)
    if not second and _is_a_name(tokens, cue.stop):
        names = [at for at in near if _is_a_name(tokens, at) and not _kind(tables, tokens, at)]
        if starts := [at for at in names if not (tokens.key_before(at) and at - 1 in names)]:
            return starts[0]
    if opening.key in english.SMALL_WORDS:
        return None
    if second in english.DETERMINERS | {"it", "them"}:  # A verb starts the instruction afresh.
        return None if _CLEAR.isdisjoint(cue.strengths) else first
    is_a_phrase = is_short and second not in english.SMALL_WORDS | {""} and opening.text.islower()
    return None if last == first or (is_a_phrase and "clear" in cue.strengths) else last


def _kind(tables: Tables, tokens: Tokens, at: int) -> str:
    key = tokens.get(at).key
    return "number" if is_number(key.lstrip("$€£").rstrip("%")) else tables.kinds.get(key, "")


def _value(tables: Tables, tokens: Tokens, at: int) -> range:
    """Return the words of the value that `at` is in. Only a number has several."""

    def is_in_it(index: int) -> bool:
        return _kind(tables, tokens, index) == "number" or tokens[index].key in ("point", "oh")

    start, stop = at, at + 1
    while is_in_it(at) and tokens.key_before(start) and is_in_it(start - 1):
        start -= 1
    while is_in_it(at) and tokens.key_after(stop - 1) and is_in_it(stop):
        stop += 1
    return range(start, stop)


def _keeping_the_rest(tables: Tables, tokens: Tokens, edit: Edit, cue: Cue) -> Edit:
    """A lone value or phrase replaces only its like, so what followed that stays.

    The unit stays in "five seconds, no wait, ten", and the time in "to Anna at noon, no, to Ben".
    """
    kind = _kind(tables, tokens, cue.stop)
    if kind and kind == _kind(tables, tokens, edit.start):
        old, new = (_value(tables, tokens, at).stop for at in (edit.start, cue.stop))
    elif tokens[cue.stop].key in _OPENS_A_PHRASE or _is_a_name(tokens, cue.stop):
        new = _phrase_end(tables, tokens, cue.stop)
        old = _phrase_end(tables, tokens, edit.start, like=tokens[cue.stop : new])
    else:
        return edit
    if old >= cue.start or tokens.key_after(new - 1) or tokens[old - 1].after:
        return edit
    rest, value = tokens[old : cue.start], tokens[cue.stop : new]
    rest[-1].after, rest[-1].last, value[-1].after = value[-1].after, value[-1].last, ""
    return Edit(edit.start, new, value + rest)


def _phrase_end(tables: Tables, tokens: Tokens, start: int, like: Sequence[Token] = ()) -> int:
    """It ends where the repair's last word or a new phrase comes. "Of" starts no new one."""
    stop, has_a_day = start + 1, not like or any(tables.kinds.get(it.key) == "day" for it in like)
    while following := tokens.key_after(stop - 1):
        last = tokens[stop - 1].key
        is_day = tables.kinds.get(following) == "day" and not has_a_day
        is_new = is_day or following in english.SMALL_WORDS - {"of"}
        if (like and last == like[-1].key) or (is_new and last not in _NEEDS_A_NOUN):
            break
        stop += 1
    return stop


def _is_a_name(tokens: Tokens, at: int) -> bool:
    token = tokens[at]
    is_marked = token.text.istitle() and not tokens.starts_sentence(at)
    return is_marked and token.key not in english.SMALL_WORDS


def _lower(tokens: Tokens, at: int, like: int) -> None:
    """The repair no longer starts a sentence."""
    if tokens[like].text.islower() and tokens[at].text.istitle() and tokens[at].key != "i":
        tokens[at].text = tokens[at].text.lower()

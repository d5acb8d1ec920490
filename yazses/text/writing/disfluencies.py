"""Leave out hesitations, stutters and words that were said twice."""

import re

from yazses.text.writing import english
from yazses.text.writing.english import words
from yazses.text.writing.numbers import is_number
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Tokens

LONGEST_REPEAT = 5
LONGEST_CLAUSE = 12
_OPENERS = words("okay ok yes yeah no well right sure thanks sorry hi hello first next however")
_STUTTER = re.compile(r"(?!re-|co-|de-|[tdex]-)(\w{1,2})-(?:\1-)*(\1\w+)")
""""Re-read" and "t-test" are words."""
_JOINING = words("dot slash point underscore colon")
_NEVER_LAST = (
    english.ARTICLES | english.SUBJECTS | words("and but or if because when my our your their its")
)
"""A clause cannot end with one of these, so the next clause did not just start with it."""
_MEANT_TWICE = words("had that very really so no do her never again now too there here")
_PARTICLES = words("in on out up off over about to for with at by through")
_PHRASAL = re.compile(
    r"(log|sign|check|turn|switch|opt|plug|com|came|go|went|get|got|fill|hand|work|mov|carr|hold|"
    r"talk|look|ask|listen|deal|refer|rel|depend|call|let|kick|zoom|pass|drop|wait|pa[iy]|us)"
    r"(e|y|[a-z]?ed|[a-z]?ing|e?s|d)?"
)
"""After these verbs a particle may well meet a preposition, as in "log in in the morning"."""


def hesitation(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """Drop a filler: one of a grammar's `[fillers]`, which are the only words that this is given.

    The engine sets it off with commas, which go too unless the sentence needs one there.
    """
    token, previous = tokens[at], tokens.get(at - 1)
    if (token.text.isupper() and len(token.text) > 1) or token.before:  # "The ER", or a quotation.
        return None
    if tokens.key_after(at) in ("oh", "huh"):
        return None
    if not tokens.starts_sentence(at):
        if token.after.strip(",…") and token.after != "...":
            previous.after = previous.after.rstrip(",") + token.after
        elif previous.after == "," and token.after and not _needs_a_comma(tokens, at):
            previous.after = ""
    return tokens.removed(at, at + 1)


def _needs_a_comma(tokens: Tokens, at: int) -> bool:
    start = tokens.sentence_start(at, LONGEST_CLAUSE)
    if tokens[at - 1].key in english.SMALL_WORDS - english.PRONOUNS:
        return False
    is_first_clause = tokens[start].key in english.SUBORDINATORS and tokens.flows(start, at)
    is_opener = tokens[at - 1].key in _OPENERS and not tokens.key_before(at - 1)
    is_linked = tokens.get(at + 1).key in ("but", "so", "then", "which")
    return is_first_clause or is_opener or is_linked or _gives_an_order(tokens, at)


def _gives_an_order(tokens: Tokens, at: int) -> bool:
    """A bare verb with an object, and no subject: "that looks wrong, uh, check the log"."""
    previous, verb = tokens[at - 1].key, tokens.get(at + 1).key
    may_lead_to_it = english.is_plural(previous) or previous.endswith("ly")
    is_bare = not verb.endswith(("s", "ed", "ing"))
    has_an_object = tokens.key_after(at + 1) in english.DETERMINERS - {"that"}
    are_big = english.SMALL_WORDS.isdisjoint((previous, verb))
    return are_big and is_bare and has_an_object and not may_lead_to_it


def stutter(tokens: Tokens, at: int) -> Edit | None:
    token, following = tokens[at], tokens.get(at + 1).key
    if "-" not in token.key:
        is_cut = token.key in ("th", "wh", "w") and following.startswith(token.key)
        return tokens.removed(at, at + 1) if is_cut and token.text.islower() else None
    if token.key.endswith("-") and (start := token.key[:-1]).replace("'", "").isalpha():
        is_suspended = following in ("and", "or", "to", "und", "oder", "en", "of") or token.after
        is_cut = following.startswith(start) or (bool(following) and not is_suspended)
        return tokens.removed(at, at + 1) if is_cut else None
    if found := _STUTTER.fullmatch(token.key):
        text = token.text[0] + token.text[found.start(2) + 1 :]
        return tokens.merged(at, at + 1, text, is_code=False)
    return None


def repeat(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """The first of the two goes. The sentence must go on, or the repeat is for emphasis."""
    for again in range(at + 1, min(at + LONGEST_REPEAT + 1, len(tokens))):
        if tokens[again].key != tokens[at].key:
            continue
        stop = 2 * again - at
        said = tokens.keys(at, again)
        if said != tokens.keys(again, stop) or not tokens.flows(at, again):
            continue
        comes_thrice = said[0] in _NEVER_LAST and tokens.get(stop).key == said[0]
        goes_on = tokens.key_after(stop - 1) or comes_thrice
        is_a_false_start = (
            tokens.starts_sentence(at) and len(said) > 1 and english.SMALL_WORDS.issuperset(said)
        )
        if not goes_on or (tokens[again - 1].after not in ("", ",") and not is_a_false_start):
            continue
        is_slip = (
            _is_one_slip(tables, tokens, at) if len(said) == 1 else _is_slip(tokens, at, again)
        )
        if is_slip and not is_number(said[-1]) and not (is_number(said[0]) and len(said) == 2):
            return tokens.removed(at, again)
    return None


def _is_slip(tokens: Tokens, at: int, again: int) -> bool:
    """Not "when it fails, it fails", "see the data, the data is", or "zero dot zero dot"."""
    said, previous = tokens.keys(at, again), tokens.key_before(at)
    if len(said) == 2 and ("dash" in said or said[1] == "and"):
        return False
    if previous == said[-1] or not _JOINING.isdisjoint(said) or all(len(it) < 2 for it in said):
        return False
    is_clause = previous in english.SUBORDINATORS | english.QUESTION_WORDS | {"as", "whatever"}
    is_object = previous not in english.CONJUNCTIONS | {""} and said[-1] not in english.SMALL_WORDS
    return not (tokens[again - 1].after and (is_clause or is_object))


def _is_one_slip(tables: Tables, tokens: Tokens, at: int) -> bool:
    """Other languages double their small words on purpose, as in "die die" and "nous nous"."""
    key, previous, following = tokens[at].key, tokens.key_before(at), tokens.get(at + 2)
    if not tables.is_english or (key, following.key) == ("at", "sign"):
        return False
    if len(key) == 1:  # It may be spelled, as in "A A C" and "plan A, a cheap one".
        is_letter = tokens[at].text == "A" and not tokens.starts_sentence(at)
        is_spelled = len(following.text) == 1 and following.text.isupper() and following.key != "i"
        return key in "ai" and not is_letter and not is_spelled
    if key in _NEVER_LAST or tokens[at + 1].text.istitle():
        return key in _NEVER_LAST or key in english.QUESTION_WORDS
    starts_clause = not previous or previous in english.CONJUNCTIONS | {"think", "mean", "know"}
    if key in english.PRONOUNS or key in ("this", "that", "so"):
        return starts_clause and (key != "that" or previous not in ("think", "mean", "know"))
    if key in _PARTICLES:
        return not any(map(_PHRASAL.fullmatch, tokens.keys(at - 3, at)))
    if key in english.AUXILIARIES:  # "What it is is", and "if you can, can you".
        earlier = tokens.keys(tokens.sentence_start(at, LONGEST_CLAUSE), at)
        is_cleft = not {"what", "if", "whatever", "all"}.isdisjoint(earlier)
        return key not in _MEANT_TWICE and not is_cleft
    is_verb = key in english.VERBS and previous not in english.DETERMINERS
    return key not in _MEANT_TWICE and (key in english.SMALL_WORDS or is_verb or key[-3:] == "ing")

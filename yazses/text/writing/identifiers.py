"""Write names as they are spelled: in a case that is asked for, in the repository, or by custom."""

import re
from collections.abc import Sequence

from yazses.phonetics import consonants
from yazses.text.formatters import identifier
from yazses.text.names import Names
from yazses.text.words import Words, longest
from yazses.text.writing import english
from yazses.text.writing.english import SMALL_WORDS, VERBS, words
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Tokens

LONGEST_NAME = 6
SHORTEST_GUESS = 5
_KINDS = words(
    "function method class variable constant module hook helper prop property attribute parameter "
    "param argument struct interface enum trait component fixture decorator macro callback handler "
    "column middleware mixin"
)
_WEAK_KINDS = words("field flag type table test call setting option model service package")
"""These follow everyday phrases too, as in "the first name field"."""
_NAMING = words("call calls calling called named rename renamed invoke invokes import export mock")
_BEFORE_A_CASE = _KINDS | _WEAK_KINDS | _NAMING | words("to into as in it add define be from with")
_ABOUT_CASES = words(
    "names name's naming keys identifiers variables fields columns convention conventions style "
    "format strings filenames"
)
_OPINIONS = words(
    "looks seems feels makes reads works better easier fine preferred everywhere everyone me please"
)
_BEFORE_THE_TERM = (english.AUXILIARIES | english.DETERMINERS) - words("be this that")
_PREDICATES = english.AUXILIARIES | words(
    "returns return throws raises fails takes calls crashes needs gets uses works runs accepts "
    "expects ignores never always still keeps"
)
_AMOUNTS = words("max min num")
_NOUNS_TOO = words("build format load merge process read refresh reset retry run save sync update")
_BEFORE_A_NOUN = (english.DETERMINERS | english.PREPOSITIONS | words("does is did")) - words(
    "that this to"
)
_BEFORE_A_VERB = SMALL_WORDS | words("first next help go people let")


def in_a_case(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """There is a name in "call it snake case max count", but none in "use snake case for it"."""
    if not (found := longest(tables.cases, tokens.keys(at, at + 2))):
        return None
    start, previous = at + found[1], tokens.key_before(at)
    if tokens[start - 1].ends_sentence or previous in _BEFORE_THE_TERM:
        return None
    stop = start
    is_led = previous in _BEFORE_A_CASE
    while stop - start < LONGEST_NAME and _is_part(tables, tokens, stop, stop == start and is_led):
        stop += 1
        if tokens[stop - 1].after:
            break
    said = " ".join(token.text for token in tokens[start:stop])
    parts = identifier("snake_case", said).split("_")
    if len(parts) < 2 or parts[-1] in _ABOUT_CASES or (not is_led and is_about_cases(parts)):
        return None
    return tokens.merged(at, stop, identifier(found[0], said))


def is_about_cases(said: Sequence[str]) -> bool:
    """What follows "snake case" goes on with a sentence about it, as "looks ugly" does."""
    first = "".join(said[:1])
    return (
        first in _ABOUT_CASES | _OPINIONS or first.endswith("ly") or not _OPINIONS.isdisjoint(said)
    )


def _is_part(tables: Tables, tokens: Tokens, at: int, may_ask: bool) -> bool:
    key, following = tokens.get(at).key, tokens.key_after(at)
    if key not in SMALL_WORDS:
        return bool(key) and not longest(tables.cases, tokens.keys(at, at + 2))
    if key in ("at", "in", "out", "up") and tokens.key_before(at) != "case":  # `created_at`
        is_last = not following or following in english.CONJUNCTIONS | {"to"}
        return is_last or (tokens.key_before(at).endswith("ed") and following not in SMALL_WORDS)
    is_inner = key == "by" or (may_ask and key in ("is", "has", "on", "can", "should"))
    return is_inner and bool(following) and following not in SMALL_WORDS


def scoped(tokens: Tokens, at: int) -> Edit | None:
    """Two colons in a row are never English, as in "std colon colon vector"."""
    if not tokens.key_before(at):
        return None
    stop = at
    while tokens.keys(stop, stop + 2) == ("colon", "colon") and tokens.flows(stop - 1, stop + 3):
        stop += 3
    parts = (it.key if it.text.isupper() else it.text for it in tokens[at - 1 : stop : 3])
    return tokens.merged(at - 1, stop, "::".join(parts)) if stop > at else None


def named(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """The longest run of words that spells a name of the repository, or a well-known one."""
    if tokens[at].is_code:
        return None
    for stop, together in reversed([*tokens.runs(at, LONGEST_NAME)]):
        if together in names.identifiers:
            if tokens.get(at - 1).key == "rename":  # The engine takes a verb for a new clause.
                tokens[at - 1].after = tokens[at - 1].after.removesuffix(",")
            following = tokens.key_after(stop - 1)
            kind = following if following in _KINDS else tokens.key_before(at)
            spelling = names.identifier(together, kind if kind in _KINDS else "")
            is_run_together = stop == at + 1 and re.search("[a-z][A-Z]", tokens[at].text)
            is_of_pupils = tokens.key_before(at) == "class" and spelling.islower()
            if is_run_together or (
                not is_of_pupils and _is_used_as_a_name(tables, tokens, at, stop)
            ):
                is_kept = tokens[at].text in names.identifiers[together] and stop == at + 1
                return tokens.merged(at, stop, tokens[at].text if is_kept else spelling)
        if (term := tables.terms.get(together)) and (edit := _term(tables, tokens, at, stop, term)):
            return edit
    return _misspelt_term(tables, tokens, at)


def _is_used_as_a_name(tables: Tables, tokens: Tokens, start: int, stop: int) -> bool:
    """Either the sentence says so, or these words cannot stand there as English."""
    said = tuple(re.findall("[a-z]+|[0-9]+", " ".join(tokens.keys(start, stop))))
    earlier, previous = tokens.key_before(start - 1), tokens.key_before(start)
    following = tokens.key_after(stop - 1)
    if len(said) < 2:
        return False
    if following in _KINDS and previous not in ("a", "an"):
        return True
    if previous in _KINDS:  # In "make this function run tests", that is what it does.
        is_its_verb = said[0] in VERBS and earlier in english.DETERMINERS - {"the"}
        has_an_object = _is_phrasal(said) and following in english.DETERMINERS
        return said[0] not in SMALL_WORDS and not is_its_verb and not has_an_object
    if previous in _NAMING:  # "The call has changed"
        is_by_phone = previous == "call" and said[0] not in VERBS and not _is_long(said)
        is_noun = earlier in english.DETERMINERS
        return not is_noun and not is_by_phone and said[0] not in SMALL_WORDS - VERBS
    is_second = previous in ("to", "with", "and", "or") and _is_an_identifier(tokens, start - 2)
    if is_second or (previous == "to" and earlier in ("call", "calls", "reference", "references")):
        return True
    if said in tables.plain or _is_phrasal(said):
        return False
    is_misplaced = _is_a_misplaced_verb if said[0] in VERBS else _is_a_bare_noun
    return is_misplaced(said, earlier, previous, following)


def _is_a_misplaced_verb(said: Words, earlier: str, previous: str, following: str) -> bool:
    """It stands where a noun must, as in "a test for parse config" and "fetch user returns"."""
    if said[0] in SMALL_WORDS:  # "Is ready" and "on time" stand anywhere.
        return previous in english.ARTICLES and following in _WEAK_KINDS
    is_subject = following in _PREDICATES and previous not in english.SUBJECTS | {"to", "you"}
    if is_subject or previous in _BEFORE_A_NOUN:
        return said[0] not in _NOUNS_TOO or _is_long(said)
    is_after_a_verb = bool(previous) and not earlier and previous not in _BEFORE_A_VERB
    return is_after_a_verb and not previous.endswith(("s", "ly"))


def _is_a_bare_noun(said: Words, earlier: str, previous: str, following: str) -> bool:
    """English would give it an article, as in "bump retry delay limit to five"."""
    is_an_order = previous not in SMALL_WORDS and not earlier
    is_bare = is_an_order or previous in (SMALL_WORDS - english.DETERMINERS) | VERBS
    if said[0] in _AMOUNTS:
        return is_bare or _is_long(said)
    needs_article = not english.is_plural(said[-1]) or said[0] == "default"
    ends_there = not following or following in SMALL_WORDS | _PREDICATES
    return _is_long(said) and (
        following in _WEAK_KINDS or (is_bare and ends_there and needs_article)
    )


def _is_phrasal(said: Words) -> bool:
    """The likes of "set up" and "log in" are both verbs and nouns, and so can stand anywhere."""
    return len(said) == 2 and said[1] in english.PREPOSITIONS


def _is_long(said: Words) -> bool:
    return sum(word not in SMALL_WORDS for word in said) >= 3


def _is_an_identifier(tokens: Tokens, at: int) -> bool:
    return tokens.get(at).is_code and bool(re.fullmatch(r"\w*(_|[a-z][A-Z])\w+", tokens[at].text))


def _term(tables: Tables, tokens: Tokens, start: int, stop: int, term: str) -> Edit | None:
    token, said = tokens[start], tokens.keys(start, stop)
    previous, following = tokens.key_before(start), tokens.key_after(stop - 1)
    if len(said) == 1:
        is_styled = not (token.text.islower() or token.text.istitle() or token.text.isupper())
        is_opening = tokens.starts_sentence(start) and token.text == term.capitalize()
        if (
            said in tables.plain
            or is_styled
            or is_opening
            or not token.key.isalnum()
            or "." in term[1:]
        ):
            return None
    elif term.partition(" ")[0] == said[0]:  # Only a later word is respelled, as in "returns None".
        term = term[0].upper() + term[1:] if token.text[0].isupper() else term
        return None if following == "of" else tokens.merged(start, stop, term, is_code=False)
    elif said[0] in VERBS or not SMALL_WORDS.isdisjoint(said):
        is_tool = previous in ("run", "install", "the") and following not in english.DETERMINERS
        if not is_tool and not _is_used_as_a_name(tables, tokens, start, stop):
            return None
    elif following in english.DETERMINERS - {"that"} or (
        previous in ("a", "an") and said in tables.plain
    ):
        return None
    return tokens.merged(start, stop, term)


def _misspelt_term(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """The engine gives a capital to a name whose spelling it had to guess, as in "Numpey"."""
    token = tokens[at]
    if len(token.key) < SHORTEST_GUESS or not token.text.istitle() or tokens.starts_sentence(at):
        return None
    term = tables.terms_by_sound.get(sounds := consonants(token.key), "")
    is_alike = len(sounds) >= 3 and term[:2].lower() == token.key[:2] and term.isalpha()
    return tokens.merged(at, at + 1, term) if is_alike and term.lower() != token.key else None

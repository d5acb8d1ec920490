"""Punctuation and layout that were spoken: marks, brackets, line breaks and numbered lists."""

from yazses.text.words import longest
from yazses.text.writing import english
from yazses.text.writing.english import COUNTING_WORDS, DETERMINERS, SMALL_WORDS
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import LINE_BREAK, Edit, Token, Tokens

LONGEST_ASIDE = 40
_CLOSERS = {"(": ")", "[": "]", '"': '"'}
_NEVER_BEFORE_A_BREAK = (SMALL_WORDS - {"it", "you", "here"}) | english.VERBS
_AFTER_THE_NOUN = english.AUXILIARIES | english.words(
    "of character characters item items break breaks handling ending endings style styles manager"
)


def spoken_mark(tables: Tables, tokens: Tokens, at: int, *, only_pairs: bool) -> Edit | None:
    """A spoken mark replaces the engine's own. A pair of brackets can mean nothing else."""
    if not (found := _mark(tables, tokens, at)):
        return None
    mark, stop = found
    previous, following = tokens.get(at - 1), tokens.get(stop)
    if mark.startswith(" ") and not mark.endswith(" "):
        close = _closing(tables, tokens, stop, _CLOSERS.get(mark.strip(), ""))
        if not following.text or (only_pairs and not close):
            return None
        if close:
            _attach(tokens, *close)
            del tokens[close[0] : close[1]]
            previous.after = previous.after.rstrip(",") if mark.strip() != '"' else previous.after
        following.before = mark.strip() + following.before
        return tokens.removed(at, stop)
    if only_pairs or _is_a_noun(tables, tokens, at, stop, mark):
        return None
    if not previous.text or mark.startswith(" ") or not mark.endswith(" "):
        edit = tokens.merged(at, stop, mark.strip())
        edit.tokens[0].after, edit.tokens[0].is_joined = "", not mark.startswith(" ")
        following.is_joined = not mark.endswith(" ")
        return edit
    previous.after = previous.after.rstrip(",.?!") + mark.strip()
    following.opens = previous.ends_sentence
    return Edit(at, stop, [])


def unsettled(tables: Tables, tokens: Tokens) -> int:
    """An opening bracket is a word until its partner comes."""
    for at in range(max(0, len(tokens) - LONGEST_ASIDE), len(tokens)):
        if (found := _mark(tables, tokens, at)) and found[0].startswith(" "):
            return len(tokens) - at + 1
    return 0


def _mark(tables: Tables, tokens: Tokens, at: int) -> tuple[str, int] | None:
    found = tokens[at].key in tables.mark_starts and longest(tables.marks, tokens.keys(at, at + 4))
    return (found[0], at + found[1]) if found else None


def _closing(
    tables: Tables, tokens: Tokens, start: int, closer: str
) -> tuple[int, int, str] | None:
    if tokens.key_before(start - 2) in DETERMINERS and tokens.get(start).key in SMALL_WORDS:
        return None  # "An open paren and a close paren"
    for at in range(start + 1, min(start + LONGEST_ASIDE, len(tokens))):
        if (found := _mark(tables, tokens, at)) and found[0] == f"{closer} ":
            return None if tokens.key_before(at) in english.ARTICLES else (at, found[1], closer)
    return None


def _attach(tokens: Tokens, start: int, stop: int, closer: str) -> None:
    previous, last = tokens[start - 1], tokens[stop - 1]
    previous.after, previous.last = previous.after.rstrip(",.") + closer + last.after, last.last


def _is_a_noun(tables: Tables, tokens: Tokens, at: int, stop: int, mark: str) -> bool:
    """It is in "add a comma", and in "increase the grace period to ten days"."""
    previous, following = tokens.key_before(at), tokens.key_after(stop - 1)
    if (
        previous in DETERMINERS - {"this", "that", "no"}
        or tokens.keys(at - 1, stop) in tables.plain
    ):
        return True
    goes_on = (
        following in english.PREPOSITIONS | english.AUXILIARIES and tokens[stop].text.islower()
    )
    return mark == ". " and goes_on and bool(previous) and stop - at == 1


def line_break(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """It is set off from the sentence. In "add a new line" and "new line items" it is not."""
    found = longest(tables.breaks, tokens.keys(at, at + 3))
    if not found or not tokens.flows(at, stop := at + found[1]):
        return None
    previous, following = tokens.key_before(at), tokens.key_after(stop - 1)
    is_item = following in COUNTING_WORDS or following.isdecimal()
    starts_afresh = following in DETERMINERS | english.PRONOUNS or tokens.get(stop).text.istitle()
    if not previous:
        is_subject = not at or following in _AFTER_THE_NOUN
        is_set_off = not following or is_item or starts_afresh or not is_subject
    elif previous in _NEVER_BEFORE_A_BREAK or stop == len(tokens):
        is_set_off = False
    else:
        is_object = not DETERMINERS.isdisjoint(tokens.keys(at - 2, at))  # "The trailing new line"
        is_set_off = is_item or tokens[stop].text.istitle() or (not following and not is_object)
    if not is_set_off:
        return None
    tokens.get(stop).opens = True
    return Edit(at, stop, [Token(LINE_BREAK, last=tokens[stop - 1].last) for _ in range(found[0])])


def list_item(tokens: Tokens, at: int) -> Edit | None:
    """A number opens a line, and either a pause follows it or the list has begun."""
    key = tokens[at].key
    count = COUNTING_WORDS.get(key) or (key if key.isdecimal() and len(key) < 3 else "")
    if not count or not tokens.get(at + 1).key:
        return None

    def opens_a_line(index: int, number: int) -> bool:
        said = tokens[index].text.lower().rstrip(".")
        is_that_number = COUNTING_WORDS.get(said, said) == str(number)
        return is_that_number and tokens.get(index - 1).text == LINE_BREAK

    if tokens.get(at - 1).text != LINE_BREAK and (at or count != "1"):
        return None
    has_next = any(opens_a_line(it, int(count) + 1) for it in range(at + 1, len(tokens)))
    has_previous = any(tokens[it].text == f"{int(count) - 1}." for it in range(at))
    if not (has_next or has_previous or (at and tokens[at].after)):
        return None
    tokens[at + 1].opens = True
    return Edit(at, at + 1, [Token(f"{count}.", last=tokens[at].last)])


def commit_subject(tables: Tables, tokens: Tokens) -> None:
    """Write "Fix colon handle empty input." as the subject of a conventional commit."""
    kind = tables.commit_types.get(tokens.get(0).key)
    has_scope = tokens.keys(1, 3) == ("open", "paren") and tokens.keys(4, 6) == ("close", "paren")
    colon = 6 if has_scope else 1
    is_plain = tokens.keys(colon, colon + 2) in tables.plain
    if not kind or tokens.get(colon).key != "colon" or len(tokens) < colon + 2 or is_plain:
        return
    scope = f"({tokens[3].key})" if has_scope else ""
    tokens[: colon + 1] = [Token(f"{kind}{scope}:", last=tokens[colon].last)]
    if tokens[1].text.istitle() and not tokens[1].is_code:
        tokens[1].text = tokens[1].key
    end = next((at for at, token in enumerate(tokens) if token.ends_sentence), 0)
    if tokens.get(end + 1).key in ("", "new"):  # Its line ends there.
        tokens[end].after = tokens[end].after.removesuffix(".")


def for_an_agent(tokens: Tokens) -> None:
    """A lone number picks a choice. A full stop would become part of a command or a mention."""
    if len(tokens) == 1 and (count := COUNTING_WORDS.get(tokens[0].key)):
        tokens[0].text = count
    last = tokens.get(len(tokens) - 1)
    is_choice = len(tokens) == 1 and last.text.isdecimal()
    is_command = tokens.get(0).text.startswith("/") and tokens[0].text.count("/") == 1
    if is_choice or is_command or last.text.startswith("@"):
        last.after = last.after.removesuffix(".")

"""Write numbers, versions, times, money and units as a typist would. Small counts stay words."""

import re
from http import HTTPStatus

from msgspec import Struct
from text_to_num import alpha2digit

from yazses.text.words import NUMBER_LANGUAGES, longest
from yazses.text.writing import english
from yazses.text.writing.english import words
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Tokens

LARGEST_WORD = 10
_DIGITS = words("zero one two three four five six seven eight nine")
_TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
_STARTS = (
    _DIGITS
    | _TENS
    | words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
)
_SCALES = words("hundred thousand")
_LARGE_SCALES = words("million billion trillion")
_ORDINALS = words("first third fourth fifth sixth seventh eighth ninth")
"""After "thirty", "second" is more often the unit."""
_BEFORE_A_TIME = words("at to for by until till from around before after between and since is")
_WRITTEN = re.compile(r"v?[0-9]+([.,:][0-9]+)*")
_TIME = re.compile(r"([1-9]|1[0-2]) ([0-5][0-9])")
_DOTTED_TIME = re.compile(r"([2-9]|1[0-2])\.(15|30|45)")
_HALF_OF_DAY = words("am pm a.m p.m")
_AFTER_A_TIME = words("sharp tonight next last")
_YEAR = re.compile(r"(1[89]|20) [0-9]{2}")
_STATUSES = {str(status.value) for status in HTTPStatus}
_BEFORE_A_STATUS = words("a an the on with return returns get gets got code error http")
_AFTER_A_STATUS = words("error errors response responses status")
_RANGES = words("to or and")
LONGEST_NUMBER = 24


def is_number(key: str) -> bool:
    return _is_spoken(key) or key in _SCALES or bool(_WRITTEN.fullmatch(key))


class Number(Struct):
    """A run of number words, and the words on either side."""

    groups: list[str]
    """These are 4 and 04 for "four oh four", and just 42 for "forty two"."""
    text: str
    start: int
    stop: int
    previous: str
    following: str


def number(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    if not (found := _number_at(tokens, at)):
        return None
    if found.previous == "v":
        return tokens.merged(at - 1, found.stop, f"v{found.text}")
    if found.following in _ORDINALS and tokens[found.stop - 1].key in _TENS:
        ordinal = alpha2digit(" ".join(tokens.keys(at, found.stop + 1)), "en", 0)
        return tokens.merged(at, found.stop + 1, ordinal)
    is_spoken, is_labelled = (
        _is_spoken(tokens[at].key) or tokens[at].key == "a",
        _is_labelled(tables, tokens, found),
    )
    if is_spoken and found.groups == [found.text] and len(found.text) > 4 and not is_labelled:
        found.text = f"{int(found.text):,}"
    if measure := _with_its_unit(tables, tokens, found.text, at, found.stop):
        return measure
    if not is_spoken and found.previous == "at" and _DOTTED_TIME.fullmatch(found.text):
        return tokens.merged(at, found.stop, found.text.replace(".", ":"))
    if "." in found.text or (is_spoken and is_labelled):
        return tokens.merged(at, found.stop, found.text)
    written = _amount(tables, tokens, found) if len(found.groups) == 1 else _code(tables, found)
    if is_spoken and written:
        return tokens.merged(at, found.stop, written)
    return Edit(at, found.stop, tokens[at : found.stop])


def in_a_shell(tokens: Tokens, at: int) -> Edit | None:
    """Every number is plain digits. In "kill dash nine twelve thirty four", the flag has one."""
    if not (found := _number_at(tokens, at)):
        return None
    if found.previous == "dash" and found.groups[0] == "9" and len(found.groups) > 1:
        return tokens.merged(at, at + 1, "9")
    is_version = found.previous == "v"
    return tokens.merged(at - is_version, found.stop, "v" * is_version + found.text)


def _number_at(tokens: Tokens, at: int) -> Number | None:
    previous = tokens.key_before(at)
    if tokens[at].is_code or previous in _SCALES or not (run := _groups(tokens, at))[0]:
        return None
    text, stop = _with_points(tokens, "".join(run[0]), at, run[1])
    return Number(run[0], text, at, stop, previous, tokens.key_after(stop - 1))


def _is_labelled(tables: Tables, tokens: Tokens, found: Number) -> bool:
    """It is in "see issue one", but not in "the issue one user had"."""
    stands_alone = not found.following or found.following in english.SMALL_WORDS
    label = tokens.key_before(found.start - 1) if found.previous == "number" else found.previous
    return label in tables.labels and (len(found.text) > 1 or stands_alone)


def _amount(tables: Tables, tokens: Tokens, found: Number) -> str:
    """Both ends of a range are written alike: "5 to 10 seconds", "two or three hundred"."""
    opener = tokens.key_before(found.start - 1) if found.previous in _RANGES else ""
    if opener in _DIGITS and tokens[found.stop - 1].key in _SCALES:
        return ""
    is_large = len(found.text) > 2 or not found.text.isdecimal() or int(found.text) > LARGEST_WORD
    if is_large or found.following in _HALF_OF_DAY:
        return found.text
    end = (
        _number_at(tokens, found.stop + 1)
        if found.following in ("to", "or") and tokens.key_after(found.stop)
        else None
    )
    if not end or len(end.groups) > 1 or tokens[end.stop - 1].key in _SCALES:
        return ""
    is_measured = longest(tables.units, tokens.keys(end.stop, end.stop + 3))
    return found.text if is_measured or (len(end.text) > 1 and end.text != "10") else ""


def _code(tables: Tables, found: Number) -> str:
    """Several numbers in a row are one only with some sign: "two ten year olds" are two."""
    said, following = " ".join(found.groups), found.following
    is_status = found.text in _STATUSES and (
        found.groups[1][0] == "0"
        or found.previous in _BEFORE_A_STATUS
        or following in _AFTER_A_STATUS
    )
    is_before_a_noun = following not in english.SMALL_WORDS | _AFTER_A_TIME | {"", *tables.kinds}
    is_placed = following in _HALF_OF_DAY or (
        found.previous in _BEFORE_A_TIME and not is_before_a_noun
    )
    if is_placed and (time := _TIME.fullmatch(said)) and (found.previous == "at" or not is_status):
        return f"{time[1]}:{time[2]}"
    is_digit_by_digit = len(found.text) > 2 and all(len(it.lstrip("0")) < 2 for it in found.groups)
    is_year = _YEAR.fullmatch(said) and not is_before_a_noun
    return found.text if is_status or is_digit_by_digit or is_year else ""


def in_another_language(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """The library knows its number words. The longest run that is one number becomes digits."""
    if tables.language not in NUMBER_LANGUAGES or tokens[at].key.isdecimal():
        return None
    edit = None
    for stop, _ in tokens.runs(at, LONGEST_NUMBER):
        digits = alpha2digit(" ".join(tokens.keys(at, stop)), tables.language, 0)
        if not digits[:1].isdecimal() or len(digits.split()) > 2:
            break
        is_vague = stop == at + 1 and set(digits[1:]) == {"0"} and len(digits) > 2  # "Mille mercis"
        if digits.isdecimal() and int(digits) > LARGEST_WORD + 2 and not is_vague:
            edit = tokens.merged(at, stop, digits)
    return edit


def _is_spoken(key: str) -> bool:
    return key in _STARTS or ("-" in key and _STARTS.issuperset(key.split("-")))


def _groups(tokens: Tokens, start: int, *, after_point: bool = False) -> tuple[list[str], int]:
    """Return the groups of a run of number words, and where it stops."""
    key = tokens.get(start).key
    if key[:1].isdigit() or (key[:1] == "v" and key[1:2].isdigit()):
        return [key] if _WRITTEN.fullmatch(key) else [], start + 1
    is_article = key == "a" and tokens.key_after(start) in _SCALES
    if not (_is_spoken(key) or is_article or (after_point and key in ("oh", "o"))):
        return [], start
    stop = start + 1
    while stop - start < LONGEST_NUMBER and (key := tokens.key_after(stop - 1)):
        is_followed = _is_spoken(following := tokens.key_after(stop))
        is_zero = key in ("oh", "o") and (following in _DIGITS or following == "oh")
        is_link = key in _LARGE_SCALES or (key == "and" and tokens[stop - 1].key in _SCALES)
        if not (_is_spoken(key) or key in _SCALES or is_zero or (is_link and is_followed)):
            break
        stop += 1
    said = [
        {"oh": "zero", "o": "zero", "a": "one"}.get(key, key) for key in tokens.keys(start, stop)
    ]
    groups = alpha2digit(" ".join(said).replace("-", " "), "en", 0).split()
    is_vague = is_article and stop - start == 2  # "A thousand times"
    return groups if all(map(str.isdecimal, groups)) and not is_vague else [], stop


def _with_points(tokens: Tokens, text: str, start: int, stop: int) -> tuple[str, int]:
    parts, end = [text], stop
    while tokens.key_after(end - 1) in ("point", "dot") and tokens.key_after(end):
        digits, further = _groups(tokens, end + 1, after_point=True)
        if not digits:
            break
        parts.append("".join(digits))
        end = further
    if len(parts) == 2 and tokens.keys(start - 1, stop + 1) == ("at", "one", "point"):
        return text, stop
    return ".".join(parts), end


def _with_its_unit(tables: Tables, tokens: Tokens, text: str, start: int, stop: int) -> Edit | None:
    if is_large := tokens.key_after(stop - 1) in _LARGE_SCALES:
        text, stop = f"{text} {tokens[stop].key}", stop + 1
    found = longest(tables.units, tokens.keys(stop, stop + 3))
    if not found or not tokens.flows(stop - 1, stop + found[1]):
        return tokens.merged(start, stop, text) if is_large and text[:2] != "1 " else None
    shape, end = found[0], stop + found[1]
    if "{}" not in shape:  # The unit stays as it was said.
        return tokens.merged(start, stop, text)
    cents, after = _groups(tokens, end + (tokens.key_after(end - 1) == "and"))
    if len(cents) == 1 and tokens.flows(end - 1, after + 1) and tokens[after].key == "cents":
        text, end = f"{text}.{cents[0]:0>2}", after + 1
    return tokens.merged(start, end, shape.replace("{}", text))

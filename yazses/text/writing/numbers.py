"""Write numbers, versions, times, money and units as a typist would. Small counts stay words."""

import re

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
_HALF_OF_DAY = words("am pm a.m p.m")
LONGEST_NUMBER = 24


def is_number(key: str) -> bool:
    return _is_spoken(key) or key in _SCALES or bool(_WRITTEN.fullmatch(key))


def number(tables: Tables, tokens: Tokens, at: int, *, in_shell: bool = False) -> Edit | None:
    """In a shell line every number is plain digits."""
    token, previous = tokens[at], tokens.key_before(at)
    if token.is_code or previous in _SCALES or not (groups := _groups(tokens, at))[0]:
        return None
    digits, stop = groups
    text, stop, is_dotted = _with_points(tokens, "".join(digits), at, stop)
    if previous == "v" and (is_dotted or in_shell or len(digits) == 1):
        return tokens.merged(at - 1, stop, f"v{text}")
    if in_shell:
        return tokens.merged(at, stop, text)
    if tokens.key_after(stop - 1) in _ORDINALS and tokens[stop - 1].key in _TENS:
        ordinal = alpha2digit(" ".join(tokens.keys(at, stop + 1)), "en", 0)
        return tokens.merged(at, stop + 1, ordinal)
    is_spoken, following = _is_spoken(token.key), tokens.key_after(stop - 1)
    is_labelled = previous in tables.labels and (
        len(text) > 1 or not following or following in english.SMALL_WORDS
    )
    is_amount = len(digits) == 1 and not is_dotted
    if is_amount and is_spoken and len(text) > 4 and not is_labelled:
        text = f"{int(text):,}"
    if measure := _with_its_unit(tables, tokens, text, at, stop):
        return measure
    if is_dotted or (is_labelled and is_spoken):
        return tokens.merged(at, stop, text)
    if not is_spoken:
        return None
    is_time = previous in _BEFORE_A_TIME or following in _HALF_OF_DAY
    if is_time and (time := _TIME.fullmatch(" ".join(digits))) and not _is_status(tokens, at, text):
        return tokens.merged(at, stop, f"{time[1]}:{time[2]}")
    if is_amount:
        opens_range = following in ("to", "or") and stop - at == 1
        is_large = len(text) > 2 or int(text) > LARGEST_WORD or following in _HALF_OF_DAY
        if is_large or (opens_range and _ends_range(tables, tokens, stop + 1)):
            return tokens.merged(at, stop, text)
        return None
    # "Two three days" and "fifty fifty" are no numbers.
    if len(text) > 2 and (len(set(digits)) > 1 or len(digits) > 2 or text == "2020"):
        return tokens.merged(at, stop, text)
    return Edit(at, stop, tokens[at:stop])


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
    """Return the numbers of a run of number words, as "4" and "04" for "four oh four"."""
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


def _with_points(tokens: Tokens, text: str, start: int, stop: int) -> tuple[str, int, bool]:
    parts, end = [text], stop
    while tokens.key_after(end - 1) in ("point", "dot") and tokens.key_after(end):
        digits, further = _groups(tokens, end + 1, after_point=True)
        if not digits:
            break
        parts.append("".join(digits))
        end = further
    if len(parts) == 2 and tokens.keys(start - 1, stop + 1) == ("at", "one", "point"):
        return text, stop, False
    return ".".join(parts), end, len(parts) > 1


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


def _ends_range(tables: Tables, tokens: Tokens, at: int) -> bool:
    """Both ends are written alike, as in "5 to 10 seconds"."""
    digits, stop = _groups(tokens, at)
    is_measured = longest(tables.units, tokens.keys(stop, stop + 3))
    return len(digits) == 1 and bool(is_measured or (len(digits[0]) > 1 and digits[0] != "10"))


def _is_status(tokens: Tokens, at: int, text: str) -> bool:
    """ "Change the four oh four to four oh three" has no times in it."""
    return bool(re.fullmatch("[2-5]0[0-4]", text)) and tokens.key_before(at) != "at"

"""Make untrusted words safe to type, and join them to what came before."""

import re

_BREAKS = re.compile(r"(?<! ) *[\t\n\r\x85\u2028\u2029][ \t\n\r\x85\u2028\u2029]*")
_UNTYPABLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f"  # controls, but for the breaks above
    r"\u202a-\u202e\u2066-\u2069"  # bidi embeddings, overrides and isolates
    r"\ud800-\udfff\ufeff\ufffe\uffff]"  # not characters at all
)
UNSPACED_SCRIPT = (
    r"[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    r"\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"  # kana, Han
)
_KANA_OR_HAN = r"[\u3040-\u30ff\u3400-\u9fff]"
_CLOSES = re.compile(r"[.,;:!?…)\]}]+(\s|$)")
_OPENERS = "([{¿¡"


def typable(text: str) -> str:
    """Return `text` as one line with no control character. Joiners stay, as they shape emoji."""
    return _BREAKS.sub(" ", _UNTYPABLE.sub("", text))


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def as_finished(text: str) -> str:
    """Return `text` with a full stop, unless it already ends with a mark."""
    if not text[-1:].isalnum():
        return text
    return text + ("。" if re.match(_KANA_OR_HAN, text[-1]) else ".")


def separator(before: str, after: str) -> str:
    """What belongs between two stretches of text: one space, or nothing."""
    if not before or not after or before[-1].isspace() or after[0].isspace():
        return ""
    if before[-1] in _OPENERS or _CLOSES.match(after):
        return ""
    if re.search(UNSPACED_SCRIPT, before[-1] + after[0]):
        return ""
    return " "


def looks_like_a_name(text: str, start: int, end: int) -> bool:
    """Whether that part has a capital that neither starts a sentence nor is the word "I"."""
    return any(
        letter.isupper() and not re.search(r"(^|[.!?])\s*$", text[max(0, at - 2) : at])
        for at, letter in enumerate(text[start:end], start)
        if not re.match(r"I\b", text[at : at + 2])
    )

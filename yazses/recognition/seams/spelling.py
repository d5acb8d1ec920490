"""Tell the dots and capitals that belong to a word from those that belong to a sentence."""

import re

from yazses.recognition.engine import SuggestTerms

_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:(?:[^\W\d]\.)+[^\W\d]|Ph\.D|etc|vs|approx|usw|bzw|Mrs?|Ms|Dr|Prof|Jr|Inc|Ltd)$"
)
_TRAILS_OFF = re.compile(
    r"(?:\.\.\.|…)$|\b(an?|the|my|y?our|their|and|or|but|because|than|of|to|for|with|into|from)\.$"
)
_NAME = re.compile(
    r"[a-z]+(?:[A-Z\d_]|\.\w\w)"  # useEffect, s3, user_id, main.py
    r"|(?:[b-df-hj-np-tv-xz]{3,}|[a-z]+ctl"  # npm, kubectl
    r"|cd|gh|git|grep|jq|ls|mypy|nginx|pip|pytest|rm|rsync|sed|sudo|tmux|uv|vim|webpack|wget)\b"
)


def no_terms(_text: str) -> list[tuple[str, int, int]]:
    return []


def starts_with_name(text: str, terms: SuggestTerms) -> bool:
    """Whether the first word would have its small letter even at the start of a sentence."""
    word = text.partition(" ")[0].rstrip(".,;:!?…")
    return bool(_NAME.match(word)) or any(term == word for term, _, _ in terms(word))


def lost_dot(before: str, end: int) -> str:
    """The dot that an abbreviation would lose if the text were cut at `end`."""
    is_lost = before.startswith(".", end) and _ABBREVIATION.search(before, max(0, end - 20), end)
    return "." if is_lost else ""


def as_unfinished(text: str) -> str:
    """Drop a last mark that can hardly end a sentence, so that the next phrase carries on."""
    return _TRAILS_OFF.sub(r"\1", text)

"""Decide what the overlay shows for a status. This needs no toolkit."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

MOST_CHARACTERS = 200
QUIETEST_DB, LOUDEST_DB = -50, -6
NO_FAULTS = ("left_the_window", "nothing_said")
BADGES = {"question": "?", "held": "!", "note": "i", "fault": "!"}


class Look(NamedTuple):
    kind: str
    """This CSS class is `words`, `waiting`, `question`, `held`, `note` or `fault`."""
    text: str
    hint: str = ""
    is_open: bool = False
    """Whether the microphone is open, so that the level shows."""
    is_hands_free: bool = False


def look_of(status: dict[str, Any], *, show_words: bool, show_notice: bool) -> Look | None:
    state, notice = status["state"], status["notice"]
    words = status["words"][-MOST_CHARACTERS:] if show_words else ""
    is_open = state == "holding" or (state == "listening" and status["microphone_open"])
    is_hands_free = status["mode"] in ("toggle", "continuous")
    key = status["hotkey"].replace("_", " ").title()
    if state == "listening" or (state == "speaking" and status["question"]):
        question = (show_words and status["question"]) or "An agent is waiting for your answer."
        how = "Answer aloud." if is_open else f"Hold {key} to answer."
        hint = "An agent is asking." if state == "speaking" else words or how
        return Look("question", question, hint, is_open)
    if status["held_enter"]:
        text, hint = "That line looks destructive, so Enter is held.", "Say “confirm” or “cancel”."
        return Look("held", text, hint, is_open, is_hands_free)
    if show_notice and notice and notice["fault"] != "enter_held":
        cause, stop, advice = notice["message"].partition(". ")
        kind = "note" if notice["fault"] in NO_FAULTS else "fault"
        return Look(kind, cause + stop.strip(), advice, is_open, is_hands_free)
    if is_open:
        hint = _how_to_stop(status["mode"], key) if is_hands_free else ""
        return Look(
            "words" if words else "waiting", words or "Listening", hint, True, is_hands_free
        )
    if status["pending"]:
        return Look("waiting", "Loading the model…" if state == "loading" else "Typing…")
    return None


def loudness(level: float) -> float:
    """Turn a peak level into a bar's height, from 0 to 1."""
    decibels = 20 * math.log10(level) if level > 0 else QUIETEST_DB
    return min(1, max(0, (decibels - QUIETEST_DB) / (LOUDEST_DB - QUIETEST_DB)))


def _how_to_stop(mode: str, key: str) -> str:
    tap = "Use your shortcut" if key == "None" else f"Tap {key}"
    ending = "or say “stop listening”" if mode == "continuous" else "to finish"
    return f"The microphone is on. {tap} {ending}."

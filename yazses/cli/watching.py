"""Show the daemon's status as it changes: on one line of a terminal, or in waybar."""

import contextlib
import html
import math
import shutil
import time
import unicodedata

import msgspec

from yazses.client import Client
from yazses.faults import YazsesError
from yazses.wire import Status

METER_CELLS = 12
QUIETEST_DB = -60
RECONNECT_S = 2
CLEAR_LINE = "\r\x1b[K"


def messages(status: Status) -> list[str]:
    return [each.message for each in dict.fromkeys([*status.missing, status.notice]) if each]


def follow_on_terminal() -> None:
    try:
        for status in Client().follow(live=True):
            columns = shutil.get_terminal_size().columns - 1  # Leave the last, or the line wraps.
            print(CLEAR_LINE + live_line(status, columns), end="", flush=True)
    finally:
        print()


def follow_for_waybar() -> None:
    """Keep going when the daemon stops, as the bar does."""
    while True:
        with contextlib.suppress(YazsesError):
            for status in Client().follow():
                state = "lacking" if status.missing and status.state == "idle" else status.state
                _tell_waybar(state, messages(status), microphone_open=status.microphone_open)
        _tell_waybar("stopped", [], microphone_open=False)
        time.sleep(RECONNECT_S)


def live_line(status: Status, columns: int) -> str:
    if not status.microphone_open:
        return ": ".join([status.state, *messages(status)[:1]])[:columns]
    start = f"{status.state} {_meter(status.level)} "
    return start[:columns] + _end_of(status.words, columns - len(start))


def _meter(level: float) -> str:
    decibels = 20 * math.log10(level) if level else QUIETEST_DB
    full = min(max(round(METER_CELLS * (1 - decibels / QUIETEST_DB)), 0), METER_CELLS)
    return "█" * full + "░" * (METER_CELLS - full)


def _end_of(words: str, columns: int) -> str:
    """Return as much of the end as fits. East Asian characters take two columns each."""
    for kept, character in enumerate(reversed(words)):
        columns -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if columns < 0:
            return words[len(words) - kept :]
    return words


def _tell_waybar(state: str, notices: list[str], *, microphone_open: bool) -> None:
    classes = [state, "open"] if microphone_open else [state]
    tooltip = "\n".join(notices) or state
    module = {"text": state, "alt": state, "class": classes, "tooltip": html.escape(tooltip)}
    print(msgspec.json.encode(module).decode(), flush=True)


def destination(now: Status) -> str:
    """Say where the latest dictation went."""
    way = "as keys" if now.delivery == "keys" else "as a paste"
    if not (found := now.program):
        return f"The latest window ran no terminal that could be seen. It gets text {way}."
    where = f"{found.name!r} ({found.kind})" + f" in {found.folder!r}" * bool(found.folder)
    gets = "no text" if now.delivery == "none" else f"text {way}"
    return f"The latest terminal ran {where}. It gets {gets}."

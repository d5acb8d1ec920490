"""Progress with the time left: a bar on a terminal, and elsewhere a line now and then."""

import sys
import time

from tqdm import tqdm

from yazses.cli.verbs import say

BAR = "{percentage:3.0f}% |{bar}| {remaining} left"
LINE = "{percentage:.0f}%, {remaining} left"
LINE_EVERY_S = 30


class Bar:
    def __init__(self) -> None:
        self._bar = tqdm(total=1, bar_format=BAR, leave=False, disable=None, smoothing=0)
        self._said_at = time.monotonic()
        self._start: tuple[float, float] | None = None

    def show(self, done: float) -> None:
        """Time is counted from the first progress, because a resumed job starts with a leap."""
        now = time.monotonic()
        if done and not self._start:
            self._start = now, done
            if sys.stderr.isatty():
                self._bar.reset()
                self._bar.initial = done
        if sys.stderr.isatty():
            self._bar.n = done
            self._bar.refresh()
        elif self._start and now - self._said_at >= LINE_EVERY_S:
            self._said_at, (since, initial) = now, self._start
            say(tqdm.format_meter(done, 1, now - since, bar_format=LINE, initial=initial))

    def say(self, message: str) -> None:
        self._bar.clear()
        say(message)

    def close(self) -> None:
        self._bar.close()

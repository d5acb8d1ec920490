"""Lend the clipboard to a text, and give it back only once a window has fetched that text.

Shift+Insert pastes in every toolkit, is on every layout, and is never a program's own key in a
terminal, as Ctrl+V is. Some read the clipboard for it and some the primary selection: we lend both.
"""

import contextlib
import threading
import time
from collections.abc import Callable
from enum import Enum
from typing import Protocol

TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
SECRET = {"x-kde-passwordManagerHint": b"secret"}
"""This type asks clipboard managers to keep the text out of their history."""

PICTURES = ("image/png", "image/svg+xml")

READ_TIMEOUT_S = 2.0
QUIET_S = 0.1
"""A clipboard manager fetches a new offer at once, and a window may fetch it twice."""
LONGEST_BUSTLE_S = 1.0

Contents = dict[str, bytes]
"""The keys are MIME types."""


class Selection(Enum):
    CLIPBOARD = 0
    PRIMARY = 1


class Offer:
    def __init__(self, contents: Contents, on_fetch: Callable[[], None] = lambda: None) -> None:
        self.contents = contents
        self.on_fetch = on_fetch
        self.replaced = False


class Clipboard(Protocol):
    def kinds(self, selection: Selection) -> list[str]: ...

    def read(self, selection: Selection, kind: str) -> bytes:
        """Raises `TimeoutError` if the owner does not answer."""

    def offer(self, selection: Selection, offer: Offer) -> None:
        """Serve it until it is replaced. An offer of nothing empties the selection."""

    def close(self) -> None: ...


class Lender:
    """Makes one loan at a time, and remembers whether a clipboard manager is about.

    A manager's fetch must not be taken for the window's, so a loan waits until it is over. That
    delays the text, so it is done only at first, and while something fetches offers unasked.
    """

    def __init__(self, clipboard: Clipboard) -> None:
        self.clipboard, self.close = clipboard, clipboard.close
        self.expects_manager = True
        self._loan: Loan | None = None

    def lend(self, text: str) -> "Loan":
        self._loan = Loan(self, text, self._loan)
        return self._loan

    def restore(self, selection: Selection, contents: Contents) -> None:
        def on_fetch() -> None:
            self.expects_manager |= time.monotonic() - offered_at < LONGEST_BUSTLE_S

        offered_at = time.monotonic()
        self.clipboard.offer(selection, Offer(contents, on_fetch))


class Loan:
    def __init__(self, lender: Lender, text: str, unreturned: "Loan | None") -> None:
        self._lender, clipboard = lender, lender.clipboard
        self._lock = threading.Lock()
        self._served = False
        self._before: dict[Selection, Contents] = unreturned._hand_over() if unreturned else {}
        self._before |= {
            each: _saved(clipboard, each) for each in Selection if each not in self._before
        }
        self._fetched = threading.Event()
        contents = dict.fromkeys(TEXT_TYPES, text.encode()) | SECRET
        self._offers = {selection: Offer(contents, self._fetched.set) for selection in Selection}
        for selection, offer in self._offers.items():
            clipboard.offer(selection, offer)
        if lender.expects_manager:
            lender.expects_manager = self._fetched.wait(QUIET_S)
        if lender.expects_manager:
            self._wait_for_quiet()

    def give_back_once_fetched(self, patience_s: float) -> bool:
        """Return whether the text was fetched in time. If not, it stays for a slow window."""
        waiter = threading.Thread(target=self._await_fetch, name="clipboard", daemon=True)
        waiter.start()
        waiter.join(patience_s)
        return self._served

    def give_back(self) -> None:
        for selection, contents in self._hand_over().items():
            self._lender.restore(selection, contents)

    def _await_fetch(self) -> None:
        self._served = self._fetched.wait()
        self._wait_for_quiet()
        with contextlib.suppress(OSError):  # The desktop may be gone by now.
            self.give_back()

    def _hand_over(self) -> dict[Selection, Contents]:
        """Return the contents to restore, except where the user has copied something since."""
        with self._lock:
            before, self._before = self._before, {}
        self._fetched.set()  # Ends the thread that waits for it.
        return {each: was for each, was in before.items() if not self._offers[each].replaced}

    def _wait_for_quiet(self) -> None:
        deadline = time.monotonic() + LONGEST_BUSTLE_S
        self._fetched.clear()
        while self._fetched.wait(QUIET_S) and time.monotonic() < deadline:
            self._fetched.clear()
        self._fetched.clear()


def _saved(clipboard: Clipboard, selection: Selection) -> Contents:
    """A picture is offered in many formats, each slow to make. A frozen owner offers nothing."""
    contents = {}
    with contextlib.suppress(TimeoutError):
        kinds = clipboard.kinds(selection)
        for kind in kinds:
            is_spare = kind.startswith("image/") and kind not in PICTURES and PICTURES[0] in kinds
            if not is_spare and (data := clipboard.read(selection, kind)):
                contents[kind] = data
    return contents

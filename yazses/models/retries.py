"""Which failed requests are worth making again, and how long to wait first."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from yazses.models import hosts

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_TRIES = 7
"""The pause doubles after each, so together they outlast about a minute without a network."""
LONGEST_WAIT_S = 600
"""Twice the five minutes over which the hub counts requests."""


class Retries:
    """The retries of one download. The count of tries starts again whenever it makes progress."""

    def __init__(self, first_pause_s: float) -> None:
        self._first_pause_s = first_pause_s
        self._has_connected = False

    def run(self, attempt: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
        furthest, tries, waited_s = progress(), 0, 0.0
        while True:
            try:
                result = attempt()
            except (hosts.Refused, OSError):  # An OSError is the disk's, or means offline mode.
                raise
            except Exception as error:  # The HTTP library differs between versions of the hub's.
                if isinstance(error, hosts.Unreachable) and not self._has_connected:
                    raise  # The machine is offline, and its user should hear so at once.
                self._has_connected = True
                if progress() > furthest:
                    furthest, tries, waited_s = progress(), 0, 0.0
                asked_s = error.wait_s if isinstance(error, hosts.Busy) else 0
                pause_s = max(asked_s, self._first_pause_s * 2**tries)
                tries, waited_s = tries + 1, waited_s + pause_s
                if tries == MOST_TRIES or waited_s > LONGEST_WAIT_S:
                    raise
                log.warning("Trying again in %.0f s: %s.", pause_s, hosts.cause_of(error))
                time.sleep(pause_s)
            else:
                self._has_connected = True
                return result

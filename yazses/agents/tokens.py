"""Consent tokens: each lets one exact call through, once, for a short time."""

from collections.abc import Hashable

LIFETIME_S = 300
MOST_OUTSTANDING = 256


class Tokens:
    def __init__(self) -> None:
        self._outstanding: dict[str, tuple[Hashable, float]] = {}

    def issue(self, token: str, call: Hashable, now: float) -> None:
        if len(self._outstanding) >= MOST_OUTSTANDING:
            del self._outstanding[next(iter(self._outstanding))]
        self._outstanding[token] = call, now

    def redeem(self, token: str, call: Hashable, now: float) -> bool:
        issued_for, issued_at = self._outstanding.get(token, (None, now))
        if issued_for != call:
            return False
        del self._outstanding[token]
        return now - issued_at <= LIFETIME_S

"""Keep note of where a track's sound is missing or cannot be decoded."""

NEAR_S = 1.0
"""Losses closer together than this are one."""


class Damage:
    def __init__(self) -> None:
        self.found = False
        self.spans: list[tuple[float, float]] = []
        """Each is a start and an end in seconds. They are equal if the length is not known."""

    def note(self, start: float, seconds: float = 0) -> None:
        """Losses are noted in order of time."""
        self.found, end = True, start + seconds
        if self.spans and start - self.spans[-1][1] < NEAR_S:
            start, earlier_end = self.spans.pop()
            end = max(end, earlier_end)
        self.spans.append((round(start, 2), round(end, 2)))

    def note_shortfall(self, seconds_read: float, promised_s: float) -> None:
        """The end is missing, unless an earlier loss of unknown length may be the cause."""
        if not any(start == end < seconds_read - NEAR_S for start, end in self.spans):
            self.note(seconds_read, promised_s - seconds_read)

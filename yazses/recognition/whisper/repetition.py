"""Notice a decoder that has fallen into a loop."""

from collections.abc import Sequence

LONGEST_PERIOD = 40


def loop_start(tokens: Sequence[int], repeated_tokens: int) -> int | None:
    """If `tokens` end in a loop of at least `repeated_tokens`, return where it first repeats."""
    for period in range(1, min(LONGEST_PERIOD, len(tokens) // 2) + 1):
        start = len(tokens)
        while start > period and tokens[start - 1] == tokens[start - 1 - period]:
            start -= 1
        if len(tokens) - start >= max(period, repeated_tokens):
            return start
    return None

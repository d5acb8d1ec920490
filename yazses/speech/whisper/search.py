"""Greedy decoding that checks a draft many tokens at a time.

One pass over thirty tokens costs as much as four passes over one. A draft token is kept only where
it is the token that the model would have chosen, so a wrong draft costs time and nothing else.
"""

from collections.abc import Callable

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from msgspec import Struct

from yazses.speech.whisper.network import Decoding
from yazses.speech.whisper.weights import Tensor

RESUMED_DRAFT = 12
"""Tokens to propose after a miss, when another miss is likely."""
START_BONUS, GO_ON_BONUS = 1.0, 5.0
"""Added to the logits that begin a favoured term, and to those that carry on with one."""


class Found(Struct):
    tokens: list[int] = []
    log_chances: list[float] = []
    """Of the tokens and the end mark."""
    no_speech: float = 0.0
    ended: bool = False
    """The model ended the text itself."""
    logits: list[Tensor] = []
    """One row for each choice."""

    def first(self, count: int) -> "Found":
        return Found(
            self.tokens[:count],
            self.log_chances[:count],
            self.no_speech,
            False,
            self.logits[:count],
        )

    def nearest_miss(self, candidates: list[int]) -> float:
        """How far, at best, one of these tokens was behind the token that was chosen."""
        chosen = zip(self.logits, self.tokens, strict=False)
        return min((float(row[token] - row[candidates].max()) for row, token in chosen), default=0)

    @property
    def mean_log_chance(self) -> float:
        return sum(self.log_chances) / (len(self.tokens) + 1)


class Search:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._start, self._end = tokenizer.sot, tokenizer.eot
        self._no_speech = tokenizer.no_speech
        self._never = [
            token for token in get_suppressed_tokens(tokenizer, [-1]) if token < self._end
        ]
        self._never_first = [*tokenizer.encode(" "), self._end]

    def run(
        self,
        decoding: Decoding,
        prompt: list[int],
        draft: list[int],
        give_up: Callable[[list[int]], bool],
        favoured: list[list[int]],
        settled: Found | None = None,
    ) -> Found:
        """To go on from `settled` tokens, `decoding` must have read all but the last of them."""
        if found := settled:
            proposed = draft[len(found.tokens) :]
            rows = list(decoding.feed([found.tokens[-1], *proposed], range(len(proposed) + 1)))
        else:
            decoding.forget(decoding.length)
            wanted = [prompt.index(self._start), *range(len(prompt) - 1, len(prompt) + len(draft))]
            at_start, *rows = decoding.feed(prompt + (proposed := draft), wanted)
            found = Found(no_speech=float(np.exp(_log_chance(at_start, self._no_speech))))
        while True:
            for index, logits in enumerate(rows):
                token = self._choose(logits, found, favoured)
                if found.ended or give_up(found.tokens):
                    return found
                if proposed[index : index + 1] != [token]:
                    break
            decoding.forget(len(proposed) - index)
            proposed = _resume(draft, found.tokens)
            rows = list(decoding.feed([token, *proposed], range(len(proposed) + 1)))

    def _choose(self, logits: Tensor, found: Found, favoured: list[list[int]]) -> int:
        logits = logits[: self._end + 1]  # Past the end mark are only special tokens.
        logits[self._never] = -np.inf
        if not found.tokens:
            logits[self._never_first] = -np.inf
        found.logits.append(logits)
        scores = logits.copy() if favoured else logits
        for term in favoured:
            for done, token in enumerate(term):
                if not done or found.tokens[-done:] == term[:done]:
                    bonus = GO_ON_BONUS if done else START_BONUS
                    scores[token] = max(scores[token], logits[token] + bonus)
        token = int(scores.argmax())
        found.log_chances.append(_log_chance(logits, token))
        if token == self._end:
            found.ended = True
        else:
            found.tokens.append(token)
        return token


def _resume(draft: list[int], tokens: list[int]) -> list[int]:
    """How the draft goes on from the latest token, if it has that token at about this place."""
    here = len(tokens) - 1
    places = [at for at, token in enumerate(draft) if token == tokens[-1] and abs(at - here) <= 6]
    if not places:
        return []
    after = min(places, key=lambda at: abs(at - here)) + 1
    return draft[after : after + RESUMED_DRAFT]


def _log_chance(logits: Tensor, token: int) -> float:
    peak = logits.max()
    return float(logits[token] - peak - np.log(np.exp(logits - peak).sum()))

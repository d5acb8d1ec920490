"""A beam search that is narrow where the model is sure, and checks a draft many tokens at a time.

One pass over thirty tokens costs as much as four passes over one. So a few rival paths cost little,
and the tokens that a draft predicts are fed in advance. A wrong draft costs only time, though the
size of a pass changes its rounding, which can tip a near tie.
"""

from collections.abc import Callable

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from msgspec import Struct
from msgspec.structs import replace

from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.whisper.network import Decoding
from yazses.recognition.whisper.tree import Path, Tree

WIDTH = 4
MARGIN = 2.0
"""A rival is dropped once its log probability is this far behind."""
REJOINED = 2
"""Rivals that end in the same tokens, this many, will go on alike, so only the best is kept."""
OUT_OF_STEP = 3
"""Such rivals may differ in length by this many tokens."""
RESUMED_DRAFT = 16
"""This many tokens of the draft are fed ahead of the best rival."""
START_BONUS, GO_ON_BONUS = 1.0, 5.0
"""These are added to the logits that begin a favoured term, and to those that continue one."""

RunnersUp = dict[Path, set[int]]
"""This maps a path's last `REJOINED` tokens to the next tokens that were tried and lost."""


class Found(Struct):
    tokens: list[int] = []
    log_probabilities: list[float] = []
    """There is one for each token, and one for the end mark."""
    no_speech: float = 0.0
    ended: bool = False
    """The model ended the text itself."""
    logits: list[Tensor] = []
    """There is one row for each token that was chosen."""
    runners_up: RunnersUp = {}

    def first(self, count: int) -> "Found":
        return replace(
            self,
            tokens=self.tokens[:count],
            log_probabilities=self.log_probabilities[:count],
            ended=False,
            logits=self.logits[:count],
        )

    def nearest_miss(self, candidates: list[int]) -> float:
        """How far, at best, one of these tokens was behind the token that was chosen."""
        chosen = zip(self.logits, self.tokens, strict=False)
        return min((float(row[token] - row[candidates].max()) for row, token in chosen), default=0)

    @property
    def mean_log_probability(self) -> float:
        return sum(self.log_probabilities) / (len(self.tokens) + 1)


class _Rival(Struct, frozen=True):
    score: float
    path: Path
    found: Found


class Search:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._start, self._end = tokenizer.sot, tokenizer.eot
        self._no_speech = tokenizer.no_speech
        self._never = np.array(
            [token for token in get_suppressed_tokens(tokenizer, [-1]) if token < self._end]
        )
        self._never_first = [*tokenizer.encode(" "), self._end]

    def run(
        self,
        decoding: Decoding,
        prompt: list[int],
        draft: list[int],
        give_up: Callable[[list[int]], bool],
        favoured: list[list[int]],
        settled: Found | None = None,
        runners_up: RunnersUp | None = None,
    ) -> Found:
        """To go on from `settled` tokens, `decoding` must have read all but the last of them.

        `runners_up` are those of the search that gave the draft.
        """
        found, runners_up = settled or Found(), runners_up or {}
        trunk = (*prompt, *found.tokens)
        decoding.state = decoding.state.first(len(trunk) - 1 if settled else 0)
        tree, live = Tree(decoding, trunk), [_Rival(0, trunk, found)]
        if not settled:
            start = tuple(prompt[: prompt.index(self._start) + 1])
            tree.grow([start, *_ahead(live, tree, draft, runners_up)])
            at_start = tree.logits.pop(start)
            found.no_speech = float(np.exp(at_start[self._no_speech] - _log_sum(at_start)))
        arrivals: dict[Path, _Rival] = {}
        tried: list[Path] = []
        while True:
            if paths := _ahead(live, tree, draft, runners_up):
                tree.prune([rival.path for rival in live])
                tree.grow(paths)
            options = [
                option
                for rival in live
                for option in self._options(rival, tree.logits.pop(rival.path), favoured)
            ]
            best, *rest = _survivors(options, arrivals)
            if best.found.ended or give_up(best.found.tokens):
                tree.keep(best.path[:-1])
                return replace(best.found, runners_up=found.runners_up | _lost(tried, best.path))
            live = [best, *(rival for rival in rest if not rival.found.ended)]
            tried += (rival.path for rival in live)

    def _options(self, rival: _Rival, logits: Tensor, favoured: list[list[int]]) -> list[_Rival]:
        found = rival.found
        logits = logits[: self._end + 1].copy()  # Past the end mark are only special tokens.
        logits[self._never] = -np.inf
        if not found.tokens:
            logits[self._never_first] = -np.inf
        logits -= _log_sum(logits)
        scores = _favouring(logits, found.tokens, favoured) if favoured else logits
        near = np.flatnonzero(scores >= scores.max() - MARGIN)
        return [
            _Rival(
                rival.score + float(scores[token]),
                (*rival.path, token),
                Found(
                    found.tokens if token == self._end else [*found.tokens, token],
                    [*found.log_probabilities, float(logits[token])],
                    found.no_speech,
                    token == self._end,
                    [*found.logits, logits],
                ),
            )
            for token in near[np.argsort(-scores[near])[:WIDTH]].tolist()
        ]


def _favouring(logits: Tensor, tokens: list[int], favoured: list[list[int]]) -> Tensor:
    """Add the bonuses and normalise again, so that they cannot add up to more than certainty."""
    scores = logits.copy()
    for term in favoured:
        for done, token in enumerate(term):
            if not done or tokens[-done:] == term[:done]:
                bonus = GO_ON_BONUS if done else START_BONUS
                scores[token] = max(scores[token], logits[token] + bonus)
    return scores - _log_sum(scores)


def _survivors(options: list[_Rival], arrivals: dict[Path, _Rival]) -> list[_Rival]:
    """Return the rivals to keep, best first. `arrivals` has the latest one for each ending."""
    kept: list[_Rival] = []
    for rival in sorted(options, key=lambda option: -option.score):
        if kept and (len(kept) == WIDTH or rival.score < kept[0].score - MARGIN):
            break
        ending = rival.path[-REJOINED:]
        if not (kept and ending in arrivals and _outdoes(arrivals[ending], rival)):
            kept.append(rival)
            arrivals[ending] = rival
    return kept


def _outdoes(earlier: _Rival, later: _Rival) -> bool:
    is_a_repeat = later.path[: len(earlier.path)] == earlier.path
    in_step = len(later.path) - len(earlier.path) <= OUT_OF_STEP
    return earlier.score >= later.score and in_step and not is_a_repeat


def _lost(tried: list[Path], winner: Path) -> RunnersUp:
    runners_up: RunnersUp = {}
    for path in tried:
        if path != winner[: len(path)]:
            runners_up.setdefault(path[-REJOINED - 1 : -1], set()).add(path[-1])
    return runners_up


def _ahead(live: list[_Rival], tree: Tree, draft: list[int], runners_up: RunnersUp) -> list[Path]:
    """Return the paths that must be fed now, and those that will probably follow them."""
    paths: list[Path] = []
    for rival in live:
        if rival.path not in tree.logits:
            line = _resume(draft, rival.found.tokens)
            line = line[: RESUMED_DRAFT if rival is live[0] else REJOINED - 1]
            paths += ((*rival.path, *line[:count]) for count in range(len(line) + 1))
    untried, longest = dict(runners_up), len(live[0].path) + RESUMED_DRAFT
    for path in paths:  # The list grows during this loop.
        if len(path) < longest:
            paths += [(*path, token) for token in untried.pop(path[-REJOINED:], ())]
    return paths


def _resume(draft: list[int], tokens: list[int]) -> list[int]:
    """Return the rest of the draft after the latest token, if it has that token near here."""
    if not tokens:
        return draft
    here = len(tokens) - 1
    places = [at for at, token in enumerate(draft) if token == tokens[-1] and abs(at - here) <= 6]
    return draft[min(places, key=lambda at: abs(at - here)) + 1 :] if places else []


def _log_sum(logits: Tensor) -> float:
    peak = logits.max()
    return float(peak + np.log(np.exp(logits - peak).sum()))

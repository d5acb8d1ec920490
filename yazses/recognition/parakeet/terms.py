"""Put the user's terms into a text, where the sound allows it.

A term that sounds like some of the words is forced through the search in their place. The model
has seldom seen such a name, so the term gets a head start, in log probability.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from yazses.characters import looks_like_a_name
from yazses.phonetics import is_a_respelling
from yazses.recognition.engine import Piece, SuggestTerms
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.search import Search, Stretch, Token

PER_LETTER, FREE_LETTERS = 0.8, 3
"""The longer a term is, the less apt it is to fit other words by chance."""
FOR_A_NAME = 8
"""A capital in mid-sentence shows that the model heard a name, and had to guess its spelling."""
FOR_A_RESPELLING = 6
"""If a term sounds just like the words, all that the model has against it is its spelling."""
FOLLOWING = 2
"""This many tokens after the words are scored too, so that a term must fit all of their sound."""
_PART = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")


class Terms:
    def __init__(self, lexicon: Lexicon, suggest: SuggestTerms) -> None:
        self._lexicon, self._suggest = lexicon, suggest
        self._leads: dict[object, float] = {}
        """Later drafts keep most tokens, and need not weigh the same term in them again."""

    def pieces(self, search: Search, tokens: Sequence[Token]) -> list[Piece]:
        texts = [self._lexicon.decode([token.id]) for token in tokens]
        text, edges = "".join(texts), [0, *accumulate(map(len, texts))]
        found = []
        for term, start, end in self._suggest(text):
            first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
            if (heard := text[edges[first] : edges[last]]).strip() != text[start:end]:
                continue
            key = term, heard, tokens[first].frame, tokens[last - 1].log_probability
            if key not in self._leads:
                head_start = _head_start(term) + FOR_A_NAME * looks_like_a_name(text, start, end)
                head_start += FOR_A_RESPELLING * is_a_respelling(heard, term)
                spellings = _spellings(term, heard.strip())
                self._leads[key] = self._lead(search, tokens, first, last, spellings, head_start)
            found.append((self._leads[key], first, last, " " * heard.startswith(" ") + term))
        taken: set[int] = set()
        for lead, first, last, written in sorted(found, reverse=True):
            if lead > 0 and taken.isdisjoint(span := range(first, last)):
                taken.update(span)
                texts[first:last] = [written, *[""] * (len(span) - 1)]
        pairs = zip(tokens, texts, strict=True)
        return [Piece(*token.seconds, text, token.log_probability) for token, text in pairs]

    def _lead(
        self,
        search: Search,
        tokens: Sequence[Token],
        first: int,
        last: int,
        spellings: set[str],
        head_start: float,
    ) -> float:
        """How far the best spelling is ahead of the tokens from `first` up to `last`."""
        scored = tokens[first : last + FOLLOWING]
        end = len(search.frames) if scored[-1] is tokens[-1] else scored[-1].frame + 1
        stretch, ids = Stretch(search, tokens[:first], end), tuple(token.id for token in scored)
        # Most terms fail at their first token, so the heard words are only estimated until then.
        floor = sum(token.log_probability for token in scored) - head_start - 1
        forced = (self._lexicon.encode(each) + ids[last - first :] for each in spellings)
        best = max(stretch.log_probability(each, floor) for each in forced)
        return best + head_start - stretch.log_probability(ids) if best > floor else 0


def _head_start(term: str) -> float:
    """Tiny parts do not count, as `is_not` and `a_path` are also everyday speech."""
    letters = sum(len(part) for part in _PART.findall(term) if len(part) > 2)
    return PER_LETTER * (letters - FREE_LETTERS)


def _spellings(term: str, heard: str) -> set[str]:
    """The model has no underscore, and would write `useEffect` as two words."""
    if heard == term.lower():  # It is for the model to say whether "rust" is "Rust".
        return {term}
    stem, _, extension = term.rpartition(".")
    joined = [gap.join(_PART.findall(term)) for gap in ("", " ")]
    joined += [f"{gap.join(_PART.findall(stem))}.{extension}" for gap in ("", " ") if stem]
    return {form for each in joined for form in (each, each.lower(), each.capitalize())}

"""A dictation as words with their punctuation, and the one loop in which rules rewrite them."""

import re
from collections.abc import Callable, Container, Iterator

from msgspec import Struct
from msgspec.structs import replace

_PARTS = re.compile(r"""([("“‘'\[¿¡]*)(.*?)([.,;:!?…)"”’'\]]*)""", re.DOTALL)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
LINE_BREAK = "\n"


class Token(Struct):
    text: str = ""
    key: str = ""
    """The text in lower case, for rules to match. It is empty if no rule may touch the token."""
    before: str = ""
    after: str = ""
    last: int = 0
    """The number of the last heard word that went into it."""
    is_code: bool = False
    opens: bool = False
    """It now starts a sentence, so it gets a capital unless it is code."""
    is_joined: bool = False
    """No space comes before it."""

    @property
    def ends_sentence(self) -> bool:
        return self.text == LINE_BREAK or not {".", "?", "!"}.isdisjoint(self.after)

    def written(self) -> str:
        is_raised = self.opens and not self.is_code and self.text.islower()
        return self.before + (self.text.capitalize() if is_raised else self.text) + self.after


class Edit(Struct):
    start: int
    stop: int
    tokens: list[Token]


class Tokens(list[Token]):
    @classmethod
    def of(cls, text: str) -> "Tokens":
        return cls(token_of(word, number) for number, word in enumerate(text.split()))

    def get(self, at: int) -> Token:
        """Beyond either end there is an empty token that ends a sentence."""
        return self[at] if 0 <= at < len(self) else Token(after=".")

    def key_before(self, at: int) -> str:
        """The word before, unless punctuation comes between."""
        return self.get(at - 1).key if self.flows(at - 1, at + 1) else ""

    def key_after(self, at: int) -> str:
        return self.get(at + 1).key if self.flows(at, at + 2) else ""

    def flows(self, start: int, stop: int) -> bool:
        """Whether these words exist, and no punctuation divides them."""
        is_inside = start >= 0 and stop <= len(self)
        return is_inside and not any(
            self[at].after or self[at + 1].before for at in range(start, stop - 1)
        )

    def keys(self, start: int, stop: int) -> tuple[str, ...]:
        return tuple(token.key for token in self[max(0, start) : stop])

    def runs(self, start: int, most: int) -> Iterator[tuple[int, str]]:
        """Yield the end of each undivided run from `start`, with its words run together."""
        together = ""
        for stop, token in enumerate(self[start : start + most], start + 1):
            letters = token.key if token.key.isalnum() else squeezed(token.key)
            if not letters or (together and token.before):
                return
            together += letters
            yield stop, together
            if token.after:
                return

    def chain(self, first: int, link: str) -> tuple[list[Token], int]:
        """Return the words that `link` joins, from `first` on, and where they stop."""
        stop = first + 1
        while self.key_after(stop - 1) == link and self.key_after(stop) not in ("", link):
            stop += 2
        return self[first:stop:2], stop

    def starts_sentence(self, at: int) -> bool:
        return self.get(at - 1).ends_sentence

    def sentence_start(self, at: int, most: int) -> int:
        """Go back to the start of the sentence that `at` is in, but by at most so many words."""
        least = max(0, at - most)
        return next((it for it in range(at, least, -1) if self.starts_sentence(it)), least)

    def merged(self, start: int, stop: int, text: str, *, is_code: bool = True) -> Edit:
        first, last = self[start], self[stop - 1]
        token = replace(first, text=text, key=text.lower(), after=last.after, last=last.last)
        token.is_code = is_code
        return Edit(start, stop, [token])

    def parted(self, at: int, text: str) -> Edit:
        """Write one token as the words of `text`."""
        token = self[at]
        parts = [Token(word, word.lower(), last=token.last) for word in text.split()]
        parts[0] = replace(parts[0], before=token.before, opens=token.opens)
        parts[-1].after = token.after
        return Edit(at, at + 1, parts)

    def removed(self, start: int, stop: int) -> Edit:
        """The next word takes over a capital and an opening bracket."""
        first, following = self[start], self.get(stop)
        if self.starts_sentence(start):
            following.opens = first.opens or first.text[:1].isupper()
        following.before = first.before + following.before
        return Edit(start, stop, [])

    def rewrite(self, rule: "Rule", triggers: Container[str] | None = None) -> None:
        """Try the rule at each word, or at each of `triggers`. Its edit must include that word."""
        at = 0
        while at < len(self):
            key = self[at].key
            if key and (triggers is None or key in triggers) and (edit := rule(self, at)):
                assert edit.start <= at < edit.stop
                self[edit.start : edit.stop] = edit.tokens
                at = edit.start + len(edit.tokens)
            else:
                at += 1

    def written(self) -> str:
        text = "".join(" " * (not token.is_joined) + token.written() for token in self)
        return re.sub(" ?\n ?", LINE_BREAK, text).removeprefix(" ")


Rule = Callable[[Tokens, int], Edit | None]


def token_of(word: str, number: int) -> Token:
    if word.isalnum():
        return Token(word, word.lower(), last=number)
    parts = _PARTS.fullmatch(word)
    before, text, after = parts.groups() if parts and parts[2] else ("", word, "")
    return Token(text, text.lower().replace("’", "'"), before, after, number)


def squeezed(text: str) -> str:
    """All spellings of a name agree in this: `get_user`, `getUser` and "get user"."""
    return _NOT_ALPHANUMERIC.sub("", text).lower()

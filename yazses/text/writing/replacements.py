"""Put in the user's own spellings. They are final, so they get no key for a later rule to match."""

import re

from yazses.characters import has_words
from yazses.text.vocabulary import JOIN, Vocabulary
from yazses.text.writing.tokens import Token, Tokens, token_of

_WORD = re.compile(r"\S+")


def replace_all(vocabulary: Vocabulary, tokens: Tokens) -> None:
    text = tokens.written()
    if not (found := vocabulary.spellings_in(text)):
        return
    heard_at = [token.last for token in tokens for _ in range(len(token.written()) + 1)]
    result, done, joins_next = Tokens(), 0, False

    def add(token: Token, start: int, *, joins: bool = False) -> None:
        nonlocal joins_next
        token.is_joined = joins or joins_next or text[start - 1 : start] not in ("", " ")
        joins_next = False
        result.append(token)

    for written, start, end in [*found, ("", len(text), len(text))]:
        for word in _WORD.finditer(text, done, start):
            if result and word.start() == done and not has_words(word[0]):
                result[-1].after += word[0]
            else:
                add(token_of(word[0], heard_at[word.end() - 1]), word.start())
        if written:
            own = Token(written.replace(JOIN, ""), last=heard_at[end - 1], is_code=True)
            add(own, start, joins=written.startswith(JOIN))
            joins_next = written.endswith(JOIN)
        done = end
    tokens[:] = result

"""Take a shell line through its rules. What is inside quotes stays as it was said."""

import re
from functools import partial

from yazses.text.names import Names
from yazses.text.writing import english, files, letters, numbers
from yazses.text.writing.shell import glued, known, spacing
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Tokens

_QUOTES = ("quote", "quotes", "unquote")
_BEFORE_A_QUOTE = ("open", "close", "end", "double")
_WRITTEN_QUOTE = re.compile('["“”]')


def shell_line(tables: Tables, tokens: Tokens, names: Names) -> str:
    glued.first_word(tables, tokens, names)
    tokens.rewrite(partial(files.unglued, tables, names=names))
    tokens.rewrite(partial(glued.parted, tables))
    line = ""
    for number, part in enumerate(_between_quotes(tokens)):
        if number % 2:
            line += " " * (not line.endswith("=")) + f'"{_quoted(tables, part, names)}"'
        elif part:
            line += " " + _unquoted(tables, part, names, starts_line=not number)
    return line.strip()


def _unquoted(tables: Tables, tokens: Tokens, names: Names, *, starts_line: bool = False) -> str:
    for token in tokens:
        token.after = token.after.strip(".,!?")
    tokens.rewrite(partial(letters.spelled, tables, in_shell=True))
    tokens.rewrite(partial(letters.flag, tables, in_shell=True))
    tokens.rewrite(numbers.in_a_shell)
    tokens.rewrite(partial(known.program, tables, starts_line=starts_line))
    tokens.rewrite(partial(known.subcommand, tables))
    tokens.rewrite(partial(known.short_flags, tables, names=names))
    tokens.rewrite(files.dunder, ("underscore", "dunder"))
    tokens.rewrite(partial(files.underscored, names=names), ("underscore",))
    tokens.rewrite(partial(known.operand, tables, names=names))
    tokens.rewrite(known.capitals)
    tokens.rewrite(known.login, ("at",))
    return spacing.joined(tables, tokens)


def _quoted(tables: Tables, tokens: Tokens, names: Names) -> str:
    """It is a pattern or a message. The engine may have taken a message for a title."""
    keys = tokens.keys(0, len(tokens))
    has_symbols = any(key in ("star", "asterisk", "dot") or "*" in key for key in keys)
    if has_symbols and english.SMALL_WORDS.isdisjoint(keys):
        return _unquoted(tables, tokens, names)
    tokens.rewrite(partial(files.hidden_file, tables))
    tokens.rewrite(partial(files.dotted, tables, names=names), ("dot",))
    titled = [token for token in tokens if token.text.istitle() and token.key != "i"]
    for token in titled if len(titled) > 1 or titled == tokens[:1] else ():
        token.text = token.key
    return re.sub(r",? colon\b,?", ":", tokens.written().rstrip(".,"))


def _between_quotes(tokens: Tokens) -> list[Tokens]:
    parts = [Tokens()]
    for token in tokens:
        if token.key in _QUOTES:
            if parts[-1].get(len(parts[-1]) - 1).key in _BEFORE_A_QUOTE:
                parts[-1].pop()
            parts.append(Tokens())
            continue
        token.before, opens = _WRITTEN_QUOTE.subn("", token.before)
        token.after, closes = _WRITTEN_QUOTE.subn("", token.after)
        parts += [Tokens() for _ in range(opens)]
        parts[-1].append(token)
        parts += [Tokens() for _ in range(closes)]
    return parts

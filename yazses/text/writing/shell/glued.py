"""Take apart what the engine has run together. It seldom knows where a command's words end."""

import re
from itertools import takewhile

from yazses.text.names import Names
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Tokens, squeezed

SHORTEST_BEFORE_A_FILE = 4
"""A shorter program, such as `cat` or `go`, is the start of too many names."""
_SHELL = re.compile(r"sh[ea]ll,? ?(?=[a-z])", re.IGNORECASE)
_SPELLED = re.compile(r"([a-z][-.])+[a-z]")
_FILE_AND_SYMBOL = re.compile(r"(.+\.\w+?)(pipe|slash|dash)")
_SYMBOLS = ("dot", "dash", "slash", "star", "tilde")


def after_shell(tables: Tables, said: str) -> str:
    """Return the line in "shellcat notes" or "Shall npm test", or nothing if there is none."""
    rest = said[found.end() :] if (found := _SHELL.match(said)) else ""
    return rest if re.split(r"[\s.,-]", rest.lower())[0] in tables.programs else ""


def first_word(tables: Tables, tokens: Tokens, names: Names) -> None:
    """A program has taken in the next word, as in "roughcheck", "cdot" and "touchnotes.txt"."""
    key = tokens.get(0).key
    if squeezed(key) in tables.programs or names.file(squeezed(key)):
        return
    for end in range(len(key) - 1, 1, -1):
        if program := tables.programs.get(key[:end]):
            known = [*_SYMBOLS, *tables.subcommands.get(program, ())]
            known += tables.short_flags.get(program, ())
            is_file = "." in key[end + 1 :] and end >= SHORTEST_BEFORE_A_FILE
            # The two may share a letter.
            rests = [rest for rest in (key[end:], key[end - 1 :]) if rest in known]
            if rests or is_file or key[end] == ".":
                tokens[:1] = tokens.parted(0, f"{program} {next(iter(rests), key[end:])}").tokens
                return


def parted(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """It writes `rm-rf`, `R M-RF`, `diff-staged`, `commit--all` and `notes.txtpipe`."""
    token, program = tokens[at], tables.programs.get(tokens.key_before(at), "")
    first, _, flags = token.key.partition("-")
    is_program = squeezed(token.key) in tables.programs
    subcommands = tables.subcommands.get(program, ())
    spelled = "".join(takewhile(lambda key: len(key) == 1, [first, *tokens.keys(0, at)[::-1]]))
    ends_a_program = first in tables.programs or spelled[::-1] in tables.programs
    if ends_a_program and 0 < len(flags) <= 3 and not is_program:
        return tokens.parted(at, f"{first} -{flags}")
    if first in subcommands and flags.isalpha() and token.key not in subcommands:
        return tokens.parted(at, f"{first} {'-' if len(flags) <= 3 else '--'}{flags}")
    if _SPELLED.fullmatch(token.key):
        return tokens.parted(at, squeezed(token.key))
    if found := _FILE_AND_SYMBOL.fullmatch(token.text):
        return tokens.parted(at, " ".join(found.groups()))
    if "dash" in token.key.split("-"):
        return tokens.parted(at, token.text.replace("-", " "))
    return tokens.parted(at, re.sub(r"(?<=\w)--(?=\w)", " --", token.text))

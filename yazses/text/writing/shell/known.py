"""Find the known words of a shell line: its programs, their subcommands and flags, and files."""

from itertools import takewhile

from yazses.phonetics import consonants
from yazses.text.names import Names
from yazses.text.writing import files
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens, squeezed

LONGEST_PROGRAM = 4
LONGEST_FILE = 6
_BEFORE_A_PROGRAM = ("|", "and", "&&", ";", "sudo", "xargs", "watch", "which", "man", "npx", "uvx")
_IN_A_PATH = ("dot", "slash", "hyphen", "underscore")
_RUNNERS = ("uv", "run"), ("poetry", "run"), ("pipx", "run"), ("bundle", "exec")


def program(tables: Tables, tokens: Tokens, at: int, *, starts_line: bool) -> Edit | None:
    previous = tokens.get(at - 1).key
    previous = tables.grammar.tables["symbols"].get((previous,), previous).strip()
    is_run = previous in _BEFORE_A_PROGRAM or tokens.keys(at - 2, at) in _RUNNERS
    if "." in tokens[at].key or not (is_run or (starts_line and not at)):
        return None
    for stop, together in reversed([*tokens.runs(at, LONGEST_PROGRAM)]):
        if known := tables.programs.get(together):
            return tokens.merged(at, stop, known)
    return None


def subcommand(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """A program has few, so one whose vowels were misheard is mended, as "kubectl git" is."""
    choices = tables.subcommands.get(squeezed(tokens.get(at - 1).key), ())
    runs = [*tokens.runs(at, LONGEST_PROGRAM)] if choices and tokens[at].key.isalpha() else []
    for form in (squeezed, consonants):
        for stop, together in reversed(runs):
            if found := [each for each in choices if form(each) == form(together)]:
                return tokens.merged(at, stop, found[0]) if len(found) == 1 else None
    return None


def short_flags(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """Give back the dash that the engine drops between spelled letters, as in "RM RF build"."""
    letters, program = tokens[at].key, tokens.get(at - 1)
    are_usual = program.is_code and letters in tables.short_flags.get(program.key, ())
    may_be_a_path = tokens.key_after(at) in _IN_A_PATH or names.file(letters)
    return tokens.merged(at, at + 1, f"-{letters}") if are_usual and not may_be_a_path else None


def operand(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    token = tokens[at]
    if token.is_code:
        return None
    if file := _file(tables, tokens, at, names):
        return file
    first, slash, rest = token.key.partition("/")
    if tokens.key_before(at) == "dot" and first in tables.extensions:
        return tokens.merged(at, at + 1, files.extension(tables, first) + slash + rest)
    is_in_a_path = bool(slash) or "slash" in (tokens.key_before(at), tokens.key_after(at))
    folder = files.folder(tables, first, names, starts_path=is_in_a_path)
    is_respelled = folder != first and (is_in_a_path or folder != f"{first}s")
    return tokens.merged(at, at + 1, folder + slash + rest) if is_respelled else None


def _file(tables: Tables, tokens: Tokens, start: int, names: Names) -> Edit | None:
    """Return the longest run that spells a file of the repository, or a well-known name."""
    said, found = "", None
    for stop, token in enumerate(tokens[start : start + LONGEST_FILE], start + 1):
        if token.key[:1] in ("", "-") or "/" in token.key:
            break
        word = files.extension(tables, token.key) if said.endswith(".") else token.key
        said += "." if word == "dot" else word
        if token.key != "dot" and (known := _spelling(tables, said, names)):
            found = tokens.merged(start, stop, known)
    return found


def _spelling(tables: Tables, said: str, names: Names) -> str:
    """The names of tools are in lower case here. Those of files keep theirs."""
    letters = squeezed(said)
    hidden = tables.hidden_files.get(letters, "")
    if said.startswith("."):
        return "" if letters in tables.extensions else hidden
    known = names.file(letters) or tables.terms.get(letters, "")
    if " " in known or ("." in known[1:]) != ("." in said):
        return ""
    return known if "." in known or names.file(letters) or known.endswith("file") else known.lower()


def capitals(tokens: Tokens, at: int) -> Edit | None:
    """Git's `HEAD` and the names of variables have them, though nobody says so."""
    command = takewhile(lambda key: key not in ("pipe", "|"), reversed(tokens.keys(0, at)))
    is_head = tokens[at].key == "head" and "git" in command
    is_variable = tokens.key_before(at) in ("export", "unset") and tokens[at].key.isidentifier()
    has_capitals = is_head or (is_variable and at == 1)
    return tokens.merged(at, at + 1, tokens[at].key.upper()) if has_capitals else None


def login(tokens: Tokens, at: int) -> Edit | None:
    """Here "at" is the sign, as in `ssh deploy@example.com` and `npm install react@latest`."""
    host = tokens.key_after(at)
    is_host = "." in host or tokens.get(at + 2).key == "dot" or "ssh" in tokens.keys(0, at)
    is_version = host == "latest" or host[:1].isdigit()
    if tokens.key_before(at) and host != "sign" and (is_host or is_version):
        return Edit(at, at + 1, [Token("at", "at"), Token("sign", "sign")])
    return None

"""Join a shell line's words and symbols. A symbol brings its own spaces, with a few exceptions."""

import re

from yazses.text.words import longest
from yazses.text.writing import addresses, files
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Token, Tokens

_KEEPS_ITS_CASE = re.compile(r"-[A-Z]|[A-Z_]*_[A-Z_]+(=.*)?|\$[A-Z]+")
_FLAG_OR_FILE = re.compile(r"-[\w-]+|[^.].*\.[a-z]\w*")
_WITH_LONG_SHORT_FLAGS = ("find", "java", "go", "terraform", "ffmpeg", "openssl")


def joined(tables: Tables, tokens: Tokens) -> str:
    line, at, is_word_complete = "", 0, False
    while at < len(tokens):
        token = tokens[at]
        symbols = tables.grammar.tables["symbols"]
        found = None if token.is_code else longest(symbols, tokens.keys(at, at + 3))
        following = tokens.get(at := at + (found[1] if found else 1))
        if found:
            line += (part := _symbol(tables, found[0], line, following))
            is_whole = part == " *" or part == " .."
            is_word_complete = (
                is_whole and following.key not in ("dot", "slash") and following.key[:1] != "."
            )
        else:
            part = _word(token, line)
            line += " " * (is_word_complete or part[0] == "-" != line[-1:]) + part
            is_word_complete = token.is_code or part not in ("-", "--")
    return " ".join(line.split())


def _word(token: Token, line: str) -> str:
    is_kept = token.is_code or not token.key or _KEEPS_ITS_CASE.fullmatch(token.text)
    text = token.text if is_kept else token.text.lower()
    return token.before + (text.upper() if line.endswith("$") else text) + token.after


def _symbol(tables: Tables, symbol: str, line: str, following: Token) -> str:
    *earlier, word = line.rpartition("|")[2].split(" ")
    is_subcommand = word in tables.subcommands.get("".join(earlier[-1:]), ())
    is_command = is_subcommand or word in tables.programs.values()
    is_closed = is_command or bool(_FLAG_OR_FILE.fullmatch(word))
    if symbol == " -":  # It is a hyphen in `add-login`, but not in `find . -name` or `head -20`.
        is_name = any(earlier) and word[-1:].isalnum() and word[0] != "-" and not is_command
        takes_long_flags = any(each in _WITH_LONG_SHORT_FLAGS for each in earlier)
        return "-" if is_name and not takes_long_flags and following.key.isalnum() else symbol
    is_operand = word[-1:].isalnum() and not is_closed
    is_revision = symbol == " ~" and following.key.isdecimal()
    is_range = symbol == " .." and "git" in earlier and following.key.isalnum()
    is_stream = (symbol, word) in ((" > ", "2"), (" & ", "2>"))
    if is_stream or (is_operand and (is_revision or (is_range and following.key != "slash"))):
        return symbol.strip()
    if symbol == ":" and re.fullmatch("-[a-zA-Z]+", word):
        return " :"
    if symbol == "/" and is_closed and not _may_be_a_folder(tables, word):
        return " /"
    if symbol == "." and not word.endswith("."):
        next_symbol = tables.grammar.tables["symbols"].get((following.key,), "")
        if not following.text or following.key[:1] == "-" or " " in next_symbol:
            return " . "
        is_hidden = word.startswith(".") and following.key in tables.hidden_files
        return " ." if is_hidden or (is_closed and "." not in word) else symbol
    if word.endswith(("/", "=", ":")) and symbol.strip() in ("*", "..", "~", "$"):
        return symbol.lstrip()
    return symbol


def _may_be_a_folder(tables: Tables, word: str) -> bool:
    """`~/.ssh` and `conf.d` only look like files. A space after them would make a path absolute."""
    stem, dot, _ = word.rpartition("/")[2].rpartition(".")
    is_a_file = stem and files.ends_like_a_file(tables, word)
    return addresses.is_host(tables, word) or bool(dot and not is_a_file)

"""Join letters that were spelled out, and write flags: "dash dash dry run", "dash capital R"."""

import re

from yazses.text.writing import english
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens

LONGEST_FLAG = 4
_DASHES = english.words("dash -")
_CAPITAL = english.words("capital uppercase cap big")
_AFTER_A_FLAG = english.words("flag option switch argument")
_HYPHENATED = re.compile(r"dash(-dash(-\w+)*|-[a-z]{1,2})")


def spelled(tables: Tables, tokens: Tokens, at: int, *, in_shell: bool = False) -> Edit | None:
    """An "A" at the start or an "I" at the end is a word, unless the whole is a known name."""

    def is_letter(token: Token) -> bool:
        return len(token.key) == 1 and token.key.isalpha() and (in_shell or token.text.isupper())

    if not is_letter(tokens[at]):
        return None
    stop = at + 1
    while tokens.key_after(stop - 1) and is_letter(tokens[stop]):
        stop += 1
    letters = "".join(tokens.keys(at, stop))
    if tokens.key_before(at) in _DASHES | _CAPITAL:  # Another word may follow, as in `-I https`.
        ends = (end for end in range(1, len(letters) - 2) if letters[end:] in tables.terms)
        stop = at + next(ends, len(letters))
    elif in_shell:
        ends = (end for end in range(len(letters), 1, -1) if letters[:end] in tables.programs)
        end = next(ends, len(letters))
        has_flags = letters[end:] in tables.short_flags.get(letters[:end], ())
        stop = at + (end if has_flags or not tokens.key_before(at) else len(letters))
    elif letters not in tables.terms and letters not in tables.extensions:
        if letters[0] in "ai" and (tokens.starts_sentence(at) or letters[1:] in tables.terms):
            return None
        stop -= letters[-1] == "i" and bool(tokens.key_after(stop - 1))
    if stop - at < 2:
        return None
    return tokens.merged(at, stop, "".join(tokens.keys(at, stop)).upper(), is_code=False)


def unhyphenated(tokens: Tokens, at: int) -> Edit | None:
    """The engine may write "dash-dash-verbose" or "dash-M"."""
    token = tokens[at]
    if not token.key.startswith("dash-") or not _HYPHENATED.fullmatch(token.key):
        return None
    return tokens.parted(at, token.text.replace("-", " ", 2))


def hyphen(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """Inside a file's name or a path, as in "docker dash compose dot yaml", a dash is one."""
    if tokens.key_before(at) in english.SMALL_WORDS | {"", "dash"} or tokens.key_after(at) in (
        "",
        "dash",
    ):
        return None
    parts, stop = tokens.chain(at - 1, "dash")
    has_extension = (
        tokens.key_after(stop - 1) == "dot" and tokens.key_after(stop) in tables.extensions
    )
    if has_extension or tokens.key_before(at - 1) == "slash" == tokens.key_after(stop - 1):
        return tokens.merged(at - 1, stop, "-".join(part.key for part in parts), is_code=False)
    return None


def flag_value(tokens: Tokens, at: int) -> Edit | None:
    flag, value = tokens.key_before(at), tokens.key_after(at)
    has_both = flag.startswith("--") and value and value not in english.DETERMINERS
    value = english.COUNTING_WORDS.get(value, value)
    return tokens.merged(at - 1, at + 2, f"{flag}={value}") if has_both else None


def flag(tables: Tables, tokens: Tokens, at: int, *, in_shell: bool = False) -> Edit | None:
    key, dashes = tokens[at].key, _DASHES | {"minus"} if in_shell else _DASHES
    if key.startswith("--") and key[2:3].isalpha():
        return _long(tables, tokens, at, at, in_shell)
    if key[0] == "-" and any(
        len(tables.flags.get(it, "")) > 4 for _, it in tokens.runs(at, LONGEST_FLAG)
    ):
        return _long(tables, tokens, at, at, in_shell)  # The engine has dropped a dash.
    following = tokens.get(at + 1)
    if key == "--" or (key == "double" and following.key == "dash"):
        is_noun = key == "double" and tokens.key_before(at) in english.DETERMINERS
        return None if is_noun else _long(tables, tokens, at, at + 1 + (key == "double"), in_shell)
    if key not in dashes or tokens[at].ends_sentence:
        return None
    if following.key in dashes and not following.ends_sentence:
        return _long(tables, tokens, at, at + 2, in_shell)
    if key == "-" and not in_shell:
        return None
    is_capital = following.key in _CAPITAL
    word = tokens.get(stop := at + 1 + is_capital)
    letters = word.key
    if in_shell:
        letters = tables.grammar.tables["letters"].get((letters,), letters)
        letters = tables.flags[letters] if len(tables.flags.get(letters, "")) == 1 else letters
        is_flag = len(letters) <= 3 or word.text.isupper()
    else:  # "Dash a note off", "a dash I like"
        is_word = word.text in ("a", "I") and not is_capital and bool(tokens.key_after(stop))
        is_spelled = len(letters) == 1 or (word.text.isupper() and len(letters) <= LONGEST_FLAG)
        is_flag = not is_word and (is_spelled or not re.search("[aeiouy]", letters))
        is_noun = tokens.key_before(at) == "a" and tokens.key_after(stop) not in _AFTER_A_FLAG
        is_flag = is_flag and not tokens[at].after and not is_noun
    if not (is_flag and letters.isalpha()):
        return None
    return tokens.merged(at, stop + 1, "-" + (letters.capitalize() if is_capital else letters))


def _long(tables: Tables, tokens: Tokens, start: int, first: int, in_shell: bool) -> Edit | None:
    """A flag has one word, unless it is known, its hyphens are said, or "flag" follows it."""
    if tokens.get(first).key in ("dash", "dot", "space") or tokens.key_after(first) == "slash":
        return tokens.merged(start, first, "--") if in_shell and first > start else None
    if not tokens.get(first).key.lstrip("-")[:1].isalpha():
        return None
    stop, name = first + 1, tokens[first].key.lstrip("-")
    for end, together in tokens.runs(first, LONGEST_FLAG):
        if len(known := tables.flags.get(together, "")) > 1:
            stop, name = end, known.lstrip("-")
    if name == "no" and (negated := tokens.key_after(first)):
        stop, name = stop + 1, f"no-{negated}"
    for end in range(stop + 1, first + LONGEST_FLAG):
        said = tokens.keys(stop, end)
        if tokens.key_after(end - 1) in _AFTER_A_FLAG and tokens.flows(first, end):
            if (english.SMALL_WORDS | {"dash", "hyphen"}).isdisjoint(said):
                stop, name = end, "-".join([name, *said])
            break
    while tokens.key_after(stop - 1) in ("dash", "hyphen"):
        word = tokens.get(stop + 1)
        is_a_letter = len(word.key) <= 2 or (in_shell and len(tables.flags.get(word.key, "")) == 1)
        if is_a_letter or word.key in _DASHES | _CAPITAL or word.text.isupper():
            break
        stop, name = stop + 2, f"{name}-{word.key}"
    return tokens.merged(start, stop, f"--{name}")

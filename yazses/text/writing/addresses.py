"""Write files, paths, addresses and mentions that were read aloud inside a sentence.

"Dot", "slash" and "at" are also plain words. They join their neighbours only where some part is
known to be code: an extension, a folder, a name in the repository, or the work of an earlier rule.
"""

import re

from msgspec.structs import replace

from yazses.text.names import Names
from yazses.text.writing import english
from yazses.text.writing.english import SMALL_WORDS, words
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens, squeezed

LONGEST_STEM = 4
_OBJECTS = words("console os sys self np pd process window document req res json math")
_AFTER_A_ROUTE = words("endpoint route command page path folder directory url")
_BEFORE_A_COMMAND = words("run type use try with enter then")
_BEFORE_AN_EMAIL = words("to at from is cc email as use with for address or and contact user ssh")
_NO_MAILBOX = words("look looking point pointing hosted available live running work works found")
_SCHEMES = words("http https ftp ssh file ws wss postgres redis")
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*\.([a-z]+)")


def underscored(tokens: Tokens, at: int, names: Names) -> Edit | None:
    """In "the results underscore growing doubts" it is a verb."""
    left, right = tokens.key_before(at), tokens.key_after(at)
    if not left or not right:
        return None
    parts, stop = _chain(tokens, at - 1, "underscore")
    text = "_".join(part.key for part in parts)
    spellings = (*names.identifiers.get(squeezed(text), ()), names.file(squeezed(text)))
    known = next((each for each in spellings if "_" in each), "")
    is_verb = left in SMALL_WORDS - english.VERBS or right in english.DETERMINERS | {"how", "why"}
    is_sure = known or len(parts) > 2 or "." in text or tokens.key_after(stop - 1) == "dot"
    if right in english.ARTICLES or (not is_sure and (is_verb or re.search("[^su]s$", left))):
        return None
    return tokens.merged(at - 1, stop, known or text)


def dotted(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    token = tokens[at]
    if token.key != "dot":
        return _written_with_a_dot(tables, tokens, at, names) if "." in token.key else None
    if not tokens.key_after(at):
        return None
    left = tokens.key_before(at)
    for stop, together in reversed([*tokens.runs(at + 1, 3)]):
        hidden = tables.terms.get(together) or tables.terms.get(f"dot{together}", "")
        if hidden[:1] == "." and (not left or left in SMALL_WORDS | english.VERBS | {"slash", "sign"} or stop > at + 2 or together not in tables.extensions):
            rest, stop = _chain(tokens, stop - 1, "dot")
            return tokens.merged(at, stop, ".".join([hidden, *(part.key for part in rest[1:])]))
    if not left:
        return None
    parts, stop = _chain(tokens, at - 1, "dot")
    while len(parts) > 2 and parts[-1].key in SMALL_WORDS:
        parts, stop = parts[:-1], stop - 2
    text = ".".join(part.text if part.is_code else part.key for part in parts)
    if known := _known_file(tables, tokens, at - 1, stop, text, names):
        return known
    ending = tables.extensions.get(text.rpartition(".")[2].lower(), "")
    has_code = any(part.is_code and not part.key[0].isdigit() for part in parts)
    is_in_a_path = tokens.key_before(at - 1) == "slash" or tokens.key_after(stop - 1) == "slash"
    is_mailbox = tokens.key_after(stop - 1) == "at" and _has_a_domain(tables, tokens, stop + 1)
    is_sure = has_code or is_in_a_path or is_mailbox or len(parts) > 2 or left in _OBJECTS
    if left in SMALL_WORDS or not (ending.startswith(".") or (is_sure and _has_no_small_word(parts))):
        return None
    stem = text.rpartition(".")[0]
    return tokens.merged(at - 1, stop, stem + ending if ending.startswith(".") else text)


def _written_with_a_dot(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """The engine has joined it, but may have the wrong case, or have taken in too much or little."""
    token = tokens[at]
    left, _, right = token.text.partition(".")
    hidden = tables.terms.get(squeezed(right), "")
    if hidden[:1] == "." and left.lower() in SMALL_WORDS | english.VERBS:  # "the.env"
        word = replace(token, text=left, key=left.lower(), after="")
        return Edit(at, at + 1, [word, replace(token, text=hidden, key=hidden, before="", is_code=True)])
    if token.is_code or "/" in token.key or "@" in token.key:
        return None
    if known := _known_file(tables, tokens, at, at + 1, token.text, names):
        return known
    token.is_code = token.key.rpartition(".")[2] in tables.extensions
    return None


def _known_file(
    tables: Tables, tokens: Tokens, start: int, stop: int, text: str, names: Names
) -> Edit | None:
    """Its name may have begun some words earlier, as in "conf test dot py"."""
    stem, _, ending = text.lower().rpartition(".")
    said = squeezed(stem + (tables.extensions.get(ending, "").partition(".")[2] or ending))
    for first in range(max(0, start - LONGEST_STEM + 1), start + 1):
        together = squeezed("".join(tokens.keys(first, start))) + said
        known = names.file(together) or tables.terms.get(together, "")
        if "." in known[1:] and tokens.flows(first, start + 1) and all(tokens.keys(first, start)):
            return tokens.merged(first, stop, known)
    return None


def path(tables: Tables, tokens: Tokens, at: int, names: Names, *, is_agent: bool) -> Edit | None:
    token = tokens[at]
    if token.key != "slash":
        if "/" not in token.key or "." not in token.key or ":" in token.key:
            return None
        parts = [Token(part, part.lower(), is_code=True) for part in token.text.split("/")]
        return tokens.merged(at, at + 1, _joined(tables, parts, names))
    left, right = tokens.key_before(at), tokens.key_after(at)
    if not right or right == "slash":
        return None
    parts, stop = _chain(tokens, at + 1, "slash")
    is_deep = len(parts) > 1 and _has_no_small_word(parts)
    is_sure = is_deep or any(part.is_code and not part.key[0].isdigit() for part in parts)
    if left in ("dot", "tilde", "tilda"):
        start = at - 1 - (left == "dot" == tokens.key_before(at - 1))
        lead = "~" if left != "dot" else "." * (at - start)
        return tokens.merged(start, stop, f"{lead}/{_joined(tables, parts, names, is_root=False)}")
    is_folder = left in tables.folders or bool(names.file(left)) or tokens[at - 1].is_code
    is_root = tables.folders.get(right, "").startswith("/")
    if left and left not in SMALL_WORDS and (is_folder or (is_sure and not is_root)):
        if right in SMALL_WORDS and not is_sure:
            return None
        return tokens.merged(at - 1, stop, _joined(tables, [tokens[at - 1], *parts], names))
    is_command = right in tables.slash_commands and left in _BEFORE_A_COMMAND
    if at == 0 and is_agent:
        is_command = right in tables.slash_commands or (len(tokens) == 2 and right[-1] != "s")
    is_route = left in english.DETERMINERS and tokens.key_after(stop - 1) in _AFTER_A_ROUTE
    is_root = is_root and left not in english.AUXILIARIES and (left != "to" or not tokens.key_after(stop - 1))
    if right in SMALL_WORDS or not (is_sure or is_command or is_route or is_root):
        return None
    return tokens.merged(at, stop, "/" + _joined(tables, parts, names, is_root=False))


def _joined(tables: Tables, parts: list[Token], names: Names, *, is_root: bool = True) -> str:
    def spelling(part: Token, is_first: bool) -> str:
        known = names.file(squeezed(part.key))
        if known and ("." in known) == ("." in part.key):
            return known
        short = tables.folders.get(part.key, "").lstrip("/")  # "Source" is how `src` is said.
        if short and (is_first or names.file(short)):
            return short
        return part.text if part.is_code else part.key

    return "/".join(spelling(part, is_root and not at) for at, part in enumerate(parts))


def local_host(tokens: Tokens, at: int) -> Edit | None:
    is_name = tokens.key_after(at) == "host" and tokens.key_before(at) not in english.DETERMINERS
    return tokens.merged(at, at + 2, "localhost") if is_name else None


def colon(tokens: Tokens, at: int) -> Edit | None:
    """A port or a scheme. The engine often takes "colon" for a pause, and leaves it out."""
    token = tokens[at]
    if token.key in _SCHEMES:
        start = at + 1 + (tokens.get(at + 1).key == "colon")
        if tokens.keys(start, start + 2) == ("slash", "slash") and tokens.get(start + 2).key:
            return tokens.merged(at, start + 3, f"{token.key}://{tokens[start + 2].key}")
        return None
    is_said = tokens.get(at + 1).key == "colon" and not token.ends_sentence
    port = tokens.get(stop := at + 1 + is_said)
    is_local = token.key == "localhost" and (is_said or token.after in ("", ":"))
    is_host = is_local or (is_said and (token.is_code or len(port.key) >= 4))
    if is_host and (found := re.fullmatch(r"([0-9,]{2,6})(/.*)?", port.key)):
        return tokens.merged(at, stop + 1, f"{token.key}:{found[1].replace(',', '')}{found[2] or ''}")
    return None


def at_sign(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    left, right = tokens.key_before(at), tokens.key_after(at)
    is_said = right in ("sign", "symbol") and not tokens[at + 1].ends_sentence
    word = tokens.get(stop := at + 1 + is_said)
    is_mailbox = left and left not in SMALL_WORDS | _NO_MAILBOX and "@" not in left
    if is_mailbox and _is_domain(tables, word.key) and right:
        is_led = tokens.get(at - 2).key in _BEFORE_AN_EMAIL or not tokens.key_before(at - 1)
        if is_said or is_led or tokens[at - 1].is_code:
            return tokens.merged(at - 1, stop + 1, f"{left}@{word.key}")
    is_noun = left in english.DETERMINERS and not word.is_code
    if is_said and word.key and word.key not in SMALL_WORDS and not is_noun:
        return tokens.merged(at, stop + 1, "@" + (word.text if word.is_code else word.key))
    return None


def hash_sign(tokens: Tokens, at: int) -> Edit | None:
    following = tokens.key_after(at)
    is_reference = following.isdecimal() and tokens.key_before(at) not in english.DETERMINERS
    return tokens.merged(at, at + 2, f"#{following}") if is_reference else None


def _chain(tokens: Tokens, first: int, link: str) -> tuple[list[Token], int]:
    """Return the words that `link` joins, from `first` on, and where they stop."""
    stop = first + 1
    while tokens.key_after(stop - 1) == link and tokens.key_after(stop) not in ("", link):
        stop += 2
    return tokens[first:stop:2], stop


def _has_no_small_word(parts: list[Token]) -> bool:
    return SMALL_WORDS.isdisjoint(part.key for part in parts)


def _is_domain(tables: Tables, key: str) -> bool:
    found = _DOMAIN.fullmatch(key)
    return found is not None and (found[2],) in tables.grammar.tables["domains"]


def _has_a_domain(tables: Tables, tokens: Tokens, at: int) -> bool:
    return _is_domain(tables, ".".join(part.key for part in _chain(tokens, at, "dot")[0]))


def is_host(tables: Tables, word: str) -> bool:
    return ":" in word or _is_domain(tables, word.rpartition("@")[2])

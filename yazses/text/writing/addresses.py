"""Write ports, links, email addresses, mentions and issue numbers that were read aloud."""

import re

from yazses.text.writing import english
from yazses.text.writing.english import SMALL_WORDS, words
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Tokens

_BEFORE_AN_EMAIL = words("to at from is cc email as use with for address or and contact user ssh")
_NO_MAILBOX = words("look looking point pointing hosted available live running work works found")
_SCHEMES = words("http https ftp ssh file ws wss postgres redis")
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)*\.([a-z]+)")
_PORT = re.compile(r"([0-9,]{2,6})(/.*)?")
AT = words("at its it add ad")
"""The engine writes all of these for the "at" of "at sign"."""


def local_host(tokens: Tokens, at: int) -> Edit | None:
    is_name = tokens.key_after(at) == "host" and tokens.key_before(at) not in english.DETERMINERS
    return tokens.merged(at, at + 2, "localhost") if is_name else None


def scheme(tokens: Tokens, at: int) -> Edit | None:
    if tokens[at].key not in _SCHEMES:
        return None
    start = at + 1 + (tokens.get(at + 1).key == "colon")
    if tokens.keys(start, start + 2) == ("slash", "slash") and (host := tokens.get(start + 2).key):
        return tokens.merged(at, start + 3, f"{tokens[at].key}://{host}")
    return None


def port(tokens: Tokens, at: int) -> Edit | None:
    """After "localhost", the engine often takes "colon" for a pause, and leaves it out."""
    host = tokens[at]
    is_said = tokens.get(at + 1).key == "colon" and not host.ends_sentence
    if not is_said and not (host.key.endswith("localhost") and host.after in ("", ":")):
        return None
    found = _PORT.fullmatch(tokens.get(last := at + 1 + is_said).key)
    if not found or not (host.is_code or host.key == "localhost" or len(found[1]) >= 4):
        return None
    return tokens.merged(at, last + 1, f"{host.key}:{found[1].replace(',', '')}{found[2] or ''}")


def email(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """There is one in "write to sam at example.com", but none in "look at example.com"."""
    mailbox, is_said = tokens.key_before(at), tokens.key_after(at) == "sign"
    domain = tokens.key_after(last := at + is_said)
    if not mailbox or mailbox in SMALL_WORDS | _NO_MAILBOX or not _is_domain(tables, domain):
        return None
    is_led = tokens.key_before(at - 1) in _BEFORE_AN_EMAIL | {""}
    if "@" not in mailbox and (is_said or is_led or tokens[at - 1].is_code):
        return tokens.merged(at - 1, last + 2, f"{mailbox}@{domain}")
    return None


def mention(tokens: Tokens, at: int) -> Edit | None:
    if tokens.key_after(at) not in ("sign", "symbol") or tokens[at + 1].ends_sentence:
        return None
    name = tokens.get(at + 2)
    is_noun = tokens.key_before(at) in english.DETERMINERS | _NO_MAILBOX or tokens[at].key != "at"
    if name.is_code or (name.key and name.key not in SMALL_WORDS and not is_noun):
        return tokens.merged(at, at + 3, "@" + (name.text if name.is_code else name.key))
    return None


def issue_number(tokens: Tokens, at: int) -> Edit | None:
    following = tokens.key_after(at)
    previous, has_object = tokens.key_before(at), english.is_plural(tokens.key_after(at + 1))
    is_verb = has_object and (
        previous == "to" or previous in english.AUXILIARIES | english.SUBJECTS
    )
    if following.isdecimal() and previous not in english.DETERMINERS and not is_verb:
        return tokens.merged(at, at + 2, f"#{following}")
    return None


def is_host(tables: Tables, word: str) -> bool:
    return ":" in word or _is_domain(tables, word.rpartition("@")[2])


def has_domain(tables: Tables, tokens: Tokens, at: int) -> bool:
    return _is_domain(tables, ".".join(part.key for part in tokens.chain(at, "dot")[0]))


def _is_domain(tables: Tables, key: str) -> bool:
    found = _DOMAIN.fullmatch(key)
    return found is not None and (found[2],) in tables.grammar.tables["domains"]

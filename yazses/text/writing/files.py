"""Write the names of files, and their paths, that were read aloud inside a sentence.

"Dot" and "slash" are also plain words. They join their neighbours only where some part is known to
be code: an extension, a folder, a name in the repository, or the work of an earlier rule.
"""

import re
from collections.abc import Sequence

from yazses.text.names import Names
from yazses.text.writing import addresses, english
from yazses.text.writing.english import SMALL_WORDS, VERBS, words
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens, squeezed

LONGEST_STEM = 4
_OBJECTS = words("console os sys self np pd process window document req res json math logger")
_NO_STEM = SMALL_WORDS | VERBS | {"", "slash", "sign"}
_BEFORE_A_FILE = words("copy move open edit check source ignore commit rename see print fix change")
_AFTER_A_ROUTE = words("endpoint route command page path folder directory url")
_BEFORE_A_COMMAND = words("run type use try with enter then")
_GLUED = re.compile(r"(\w+?)(slash|underscore)")


def extension(tables: Tables, said: str) -> str:
    return tables.extensions.get(said, "").partition(".")[2] or said


def ends_like_a_file(tables: Tables, text: str) -> bool:
    return tables.extensions.get(text.rpartition(".")[2], "").startswith(".")


def folder(tables: Tables, said: str, names: Names, *, starts_path: bool) -> str:
    """People say "source" for `src`, and the last sound of `scripts` is lost in the "slash"."""
    short = tables.folders.get(said, "").lstrip("/")
    spellings = (names.file(squeezed(each)) for each in (said, short, f"{said}s"))
    known = next((each for each in spellings if each and ("." in each) == ("." in said)), "")
    return known or (starts_path and short) or said


def unglued(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """The engine writes "docs slash" as "docslash"."""
    if not tokens[at].key.endswith(("slash", "underscore")) or not (
        found := _GLUED.fullmatch(tokens[at].key)
    ):
        return None
    for first in (found[1], f"{found[1]}s"):
        if first in tables.folders or names.file(first):
            return tokens.parted(at, f"{first} {found[2]}")
    return None


def dunder(tokens: Tokens, at: int) -> Edit | None:
    """Python's `__init__` is said with "dunder", or with two underscores on each side."""
    pair = "underscore", "underscore"
    is_pair = tokens.keys(at, at + 2) == pair
    name = tokens.key_after(at + is_pair)
    if not (is_pair or tokens[at].key == "dunder") or name in SMALL_WORDS | {
        "",
        "method",
        "methods",
    }:
        return None
    is_closed = is_pair and tokens.keys(at + 3, at + 5) == pair
    stem, dot, ending = name.partition(".")
    text = f"__{stem}" + "__" * (is_closed or not is_pair) + dot + ending
    return tokens.merged(at, at + 2 + is_pair + 2 * is_closed, text)


def underscored(tokens: Tokens, at: int, names: Names) -> Edit | None:
    """In "the results underscore growing doubts" it is a verb."""
    left, right = tokens.key_before(at), tokens.key_after(at)
    if not left or right in english.ARTICLES | {"", "underscore", "dot"}:
        return None
    parts, stop = tokens.chain(at - 1, "underscore")
    text = "_".join(part.key for part in parts)
    spellings = (*names.identifiers.get(squeezed(text), ()), names.file(squeezed(text)))
    known = next((each for each in spellings if "_" in each), "")
    is_sure = known or len(parts) > 2 or "." in text or tokens.key_after(stop - 1) == "dot"
    has_subject = left in SMALL_WORDS - VERBS or english.is_plural(left)
    is_verb = has_subject or right in english.DETERMINERS | english.QUESTION_WORDS
    return tokens.merged(at - 1, stop, known or text) if is_sure or not is_verb else None


def hidden_file(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """The engine may write "the dot env file" as "the.env file". "Staging dot env" has a stem."""
    left, dot, right = tokens[at].text.partition(".")
    if dot and left.lower() in _NO_STEM - {""} and (name := tables.hidden_files.get(right.lower())):
        return tokens.parted(at, f"{left} {name}")
    first, more, ending = right.partition(".")
    if dot and not left and (name := tables.hidden_files.get(first)):
        return tokens.merged(at, at + 1, name + more + ending)
    if tokens[at].key != "dot" or not tokens.key_after(at):
        return None
    for stop, together in reversed([*tokens.runs(at + 1, 3)]):
        may_have_one = together in tables.extensions or tokens.key_after(stop - 1) == "dot"
        has_stem = may_have_one and tokens.key_before(at) not in _NO_STEM | _BEFORE_A_FILE
        if (name := tables.hidden_files.get(together)) and not has_stem:
            (_, *rest), stop = tokens.chain(stop - 1, "dot")
            return tokens.merged(at, stop, ".".join([name, *(part.key for part in rest)]))
    return None


def dotted(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    left = tokens.key_before(at)
    if not left or tokens.key_after(at) in ("", "dot"):
        return None
    parts, stop = tokens.chain(at - 1, "dot")
    while len(parts) > 2 and parts[-1].key in SMALL_WORDS:
        parts, stop = parts[:-1], stop - 2
    *stem, ending = (part.text if part.is_code else part.key for part in parts)
    text = ".".join([*stem, extension(tables, ending)])
    text = text.replace("star", "*", 1) if left == "star" else text
    if known := _known_file(tables, tokens, range(at - 1, stop), text, names):
        return known
    is_mailbox = tokens.key_after(stop - 1) == "at" and addresses.has_domain(
        tables, tokens, stop + 1
    )
    is_in_a_path = "slash" in (tokens.key_before(at - 1), tokens.key_after(stop - 1))
    is_sure = _has_code(parts) or len(parts) > 2 or left in _OBJECTS or is_in_a_path or is_mailbox
    has_extension = ends_like_a_file(tables, text)
    if left not in SMALL_WORDS and (has_extension or (is_sure and _has_no_small_word(parts))):
        return tokens.merged(at - 1, stop, text)
    return None


def written(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """The engine has joined it, but knows neither its case nor where it starts."""
    token = tokens[at]
    if "." not in token.key or token.is_code or "@" in token.key or ":" in token.key:
        return None
    if "/" in token.key:
        parts = [Token(part, part.lower(), is_code=True) for part in token.text.split("/")]
        return tokens.merged(at, at + 1, _path(tables, parts, names))
    known = _known_file(tables, tokens, range(at, at + 1), token.key, names)
    for end in (1, 2, 3) if not known else ():  # "In vite.config.ts" came as "invite.config.ts".
        if token.key[:end] in english.PREPOSITIONS and "." in (
            name := names.file(squeezed(token.key[end:]))
        ):
            return tokens.parted(at, f"{token.text[:end]} {name}")
    has_extension = token.key.rpartition(".")[2] in tables.extensions
    return known or (tokens.merged(at, at + 1, token.text) if has_extension else None)


def _known_file(
    tables: Tables, tokens: Tokens, span: range, text: str, names: Names
) -> Edit | None:
    """Its name may have begun some words earlier, as in "conf test dot py"."""
    for first in range(max(0, span.start - LONGEST_STEM + 1), span.start + 1):
        earlier = tokens.keys(first, span.start)
        letters = squeezed("".join(earlier) + text)
        known = names.file(letters) or tables.terms.get(letters, "")
        if "." in known[1:] and tokens.flows(first, span.start + 1) and all(earlier):
            return tokens.merged(first, span.stop, known)
    return None


def parameter(tokens: Tokens, at: int) -> Edit | None:
    """A route has one in "slash users slash colon id"."""
    name = tokens.key_after(at) if tokens.key_before(at) == "slash" else ""
    return tokens.merged(at, at + 2, f":{name}") if name not in SMALL_WORDS | {""} else None


def alternatives(tokens: Tokens, at: int) -> Edit | None:
    """Two acronyms, as in "CI slash CD", or "and slash or"."""
    left, right = tokens.get(at - 1), tokens.get(at + 1)
    are_acronyms = all(
        it.text.isupper() and it.text.isalpha() and it.key != "i" for it in (left, right)
    )
    is_alone = not {"slash", "dot"} & {tokens.key_before(at - 1), tokens.key_after(at + 1)}
    is_pair = are_acronyms or (left.key, right.key) == ("and", "or")
    if is_pair and is_alone and tokens.flows(at - 1, at + 2):
        return tokens.merged(at - 1, at + 2, f"{left.text}/{right.text}", is_code=False)
    return None


def path(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    left, right = tokens.key_before(at), tokens.key_after(at)
    if right in ("", "slash"):
        return None
    parts, stop = tokens.chain(at + 1, "slash")
    rest = "/" + _path(tables, [Token(), *parts], names).lstrip("/")
    if left in ("dot", "tilde", "tilda"):
        start = at - 1 - (left == "dot" == tokens.key_before(at - 1))
        return tokens.merged(start, stop, ("." * (at - start) if left == "dot" else "~") + rest)
    is_sure = _has_code(parts) or (len(parts) > 1 and _has_no_small_word(parts))
    if right in SMALL_WORDS and not is_sure:
        return None
    is_root = tables.folders.get(right, "").startswith("/")
    is_folder = left in tables.folders or names.file(left) or tokens.get(at - 1).is_code
    if left and left not in SMALL_WORDS and (is_folder or (is_sure and not is_root)):
        return tokens.merged(at - 1, stop, _path(tables, [tokens[at - 1], *parts], names))
    following = tokens.key_after(stop - 1)
    may_be_a_subject = left == "to" or left not in SMALL_WORDS
    is_verb = left in english.AUXILIARIES or (
        may_be_a_subject and following not in SMALL_WORDS | {""}
    )
    is_route = left in english.DETERMINERS and following in _AFTER_A_ROUTE
    is_command = right in tables.slash_commands and left in _BEFORE_A_COMMAND
    if is_sure or is_route or is_command or (is_root and not is_verb):
        return tokens.merged(at, stop, rest)
    return None


def final_stop(tables: Tables, tokens: Tokens) -> None:
    """After a file's name, the engine often leaves out the mark that ends the sentence."""
    first, last = (
        tokens.get(tokens.sentence_start(len(tokens) - 1, len(tokens))),
        tokens.get(len(tokens) - 1),
    )
    _, dot, ending = last.key.rpartition(".")
    is_sentence = len(tokens) > 3 and first.written()[:1].isupper()
    if is_sentence and dot and ending in tables.extensions and not last.after:
        last.after = (
            "?"
            if first.key in english.QUESTION_WORDS | english.AUXILIARIES - {"do", "don't"}
            else "."
        )


def slash_command(tables: Tables, tokens: Tokens) -> None:
    """At an agent's prompt, a known command may have arguments. Any other must stand alone."""
    name = tokens.key_after(0)
    is_alone = len(tokens) == 2 and name not in SMALL_WORDS and not english.is_plural(name)
    if tokens.get(0).key == "slash" and name and (name in tables.slash_commands or is_alone):
        tokens[:2] = tokens.merged(0, 2, f"/{name}").tokens


def _path(tables: Tables, parts: Sequence[Token], names: Names) -> str:
    spelled = []
    for at, part in enumerate(parts):
        is_at_root = at == 1 and not parts[0].key and tables.folders.get(part.key, "")[:1] == "/"
        name = part.key and folder(tables, part.key, names, starts_path=not at or is_at_root)
        is_unknown = name == part.key and not names.file(squeezed(name))
        spelled.append(part.text if part.is_code and is_unknown else name)
    return "/".join(spelled)


def _has_code(parts: Sequence[Token]) -> bool:
    return any(part.is_code and not part.key[:1].isdigit() for part in parts)


def _has_no_small_word(parts: Sequence[Token]) -> bool:
    return SMALL_WORDS.isdisjoint(part.key for part in parts)

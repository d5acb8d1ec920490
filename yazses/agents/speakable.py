"""Make written text fit for the ear: no Markdown, no code blocks, and short names for paths."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from yazses.characters import has_words, typable

LONGEST_SUMMARY = 200
ENOUGH_TO_SUM_UP = 60
LONGEST_CODE = 80
SYMBOLS = {
    "&&": "and then", "||": "or else", "|": "pipe", ";": "semicolon", "\n": "new line",
    "&": "ampersand", ">": "greater than", "<": "less than", "-": "dash", "/": "slash", ".": "dot",
    "~": "tilde", "*": "star", "$": "dollar", "`": "backtick", "=": "equals", ":": "colon",
    "@": "at", "!": "bang", "#": "hash", "%": "percent", "+": "plus", "?": "question mark",
    "\\": "backslash", "^": "caret", ",": "comma", '"': "quote", "'": "quote",
    **dict.fromkeys("([{", "open bracket"), **dict.fromkeys(")]}", "close bracket"),
}  # fmt: skip

_MARKDOWN = MarkdownIt("js-default").disable("code")  # Indented text is seldom meant as code.
_SYMBOL = re.compile("|".join(map(re.escape, SYMBOLS)))
_URL = re.compile(r"\b[a-z]{2,8}://(?:www\.)?([\w-]+(?:\.[\w-]+)*)(?:\S*[\w/])?")
_PATH = re.compile(r"(?<![\w.~/@-])[\w.~/@-]*\w(?::\d+){0,2}")
_DIGEST = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])([0-9a-f]{4})[0-9a-f]{8,}\b")
_PICTURES = re.compile("[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def speakable(markdown: str) -> str:
    return " ".join(text for _, text in _blocks(markdown))


def summary(markdown: str) -> str:
    """Return a message's opening sentences, and the question that it ends with, if any."""
    blocks = list(_blocks(markdown))
    prose = [text for kind, text in blocks if kind == "paragraph"] or [text for _, text in blocks]
    sentences = [each for text in prose for each in _SENTENCE_END.split(text) if each]
    question = [sentences.pop()] if sentences and sentences[-1][-1] in "?？" else []
    opening: list[str] = []
    while sentences and len(" ".join(opening)) < ENOUGH_TO_SUM_UP:
        opening.append(sentences.pop(0))
    parts = (shortened(" ".join(part), LONGEST_SUMMARY) for part in (opening, question))
    return " ".join(filter(None, parts))


def shortened(text: str, most: int) -> str:
    """Cut a text at the end of a sentence if there is one, or else of a word."""
    if len(text) <= most:
        return text
    whole = [end.start() for end in _SENTENCE_END.finditer(text, 0, most)]
    return text[: whole[-1]] if whole else (text[:most].rpartition(" ")[0] or text[:most]) + "…"


def spelled_out(command: str) -> str:
    """Read a shell command with every symbol, so that the listener knows just what would run."""
    command = re.sub(r"(?<=[a-zA-Z]{2})-(?=[a-zA-Z]{2})", " hyphen ", command.strip())
    command = re.sub(r"(?<!\S)-([a-zA-Z]{2,4})\b", lambda flag: f"- {' '.join(flag[1])}", command)
    named = _SYMBOL.sub(lambda symbol: f" {SYMBOLS[symbol[0]]} ", command)
    return " ".join(typable(named).replace("_", " ").split())


def _blocks(markdown: str) -> Iterator[tuple[str, str]]:
    for node in SyntaxTreeNode(_MARKDOWN.parse(markdown)).walk():
        if node.type == "table":
            rows = sum(len(part.children) for part in node.children[1:])
            yield node.type, f"A table of {rows} {'row' if rows == 1 else 'rows'}."
        elif node.type == "fence":
            is_brief = "\n" not in (code := node.content.strip()) and 0 < len(code) <= LONGEST_CODE
            yield node.type, f"{spelled_out(code)}." if is_brief else "A block of code."
        elif node.type in ("paragraph", "heading"):
            text = _in_words("".join(map(_inline, node.walk())))
            if has_words(text):
                yield node.type, text + "." * text[-1].isalnum()


def _inline(node: SyntaxTreeNode) -> str:
    if node.type == "code_inline":
        code = re.sub(r"(?<!\S)--?(?=[a-zA-Z])", lambda it: "dash " * len(it[0]), node.content)
        code = re.sub(r"(?<=[a-z])(?=[A-Z])|::|[{}\[\]<>`*]", " ", code.replace("()", ""))
        return code if len(code) <= LONGEST_CODE else "some code"
    if node.type in ("em", "strong", "softbreak", "hardbreak"):
        return " "
    return node.content if node.type == "text" else ""


def _in_words(text: str) -> str:
    text = _PATH.sub(_last_part, _URL.sub(r"a link to \1", typable(text)))
    text = re.sub(r"(?<=\w\w)\.(?=[a-z])|(?<!\S)\.(?=[a-z])", " dot ", _DIGEST.sub(r"\1", text))
    return " ".join(_PICTURES.sub(" ", text).replace("_", " ").split())


def _last_part(found: re.Match[str]) -> str:
    """A path is read as its last name, without its line number. "And/or" and "3/4" are no paths."""
    path = found[0].partition(":")[0]
    name = path.rpartition("/")[2]
    is_nested = path.count("/") > 1 and any(map(str.isalpha, path))
    return name if is_nested or re.search(r"\.[a-z]+$", name) else found[0]

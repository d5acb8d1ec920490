"""Clean up prose: turn spoken punctuation into marks, and drop fillers such as "um"."""

from yazses.text.grammar import Grammar
from yazses.text.words import scan


def punctuated(text: str, grammar: Grammar) -> str:
    """A spoken mark replaces whatever the engine put at that place."""
    result, after_word = "", False
    for part, is_mark in scan(grammar.tables["punctuation"], text.split()):
        if is_mark:
            result = result if part.startswith(" ") else result.rstrip().rstrip(",.")
        elif after_word:
            part = f" {part}"
        elif result.endswith((". ", "? ", "! ")):
            part = part[0].upper() + part[1:]
        result, after_word = result + part, not is_mark
    return " ".join(result.split())


def without_fillers(text: str, grammar: Grammar) -> str:
    kept: list[str] = []
    capitalize = False
    for word in text.split():
        if (word.lower().rstrip(".,!?…"),) not in grammar.tables["fillers"]:
            kept.append(word[0].upper() + word[1:] if capitalize else word)
            capitalize = False
        elif not kept or kept[-1].endswith((".", "?", "!")):
            capitalize = capitalize or word[0].isupper()
        elif word[-1] in ",.?!":  # "it is, um, done" and "it is done, um."
            kept[-1] = kept[-1].rstrip(",") + word[-1].strip(",")
    return " ".join(kept)

"""The one place where an action becomes keystrokes or a paste. Text never becomes a control key."""

from yazses.actions import Action, Erase, LineBreak, Profile, Stroke, Text
from yazses.characters import typable

PASTE_CHARACTERS = 20
"""Each paste is small enough to be sent whole, so that a change of focus leaves none open."""


def pasted(action: Action, profile: Profile) -> str:
    """Return the text to give to a real paste, or nothing if `action` is to be sent as strokes."""
    match action:
        case Text(text) if profile.delivery == "real_paste":
            return typable(text)
        case LineBreak() if profile.newline in ("real_paste", "if_bracketed"):
            return "\n"
    return ""


def bursts(action: Action, profile: Profile) -> list[list[Stroke]]:
    """The strokes of `action`, in groups that should each arrive without a pause."""
    match action:
        case Text(text) if profile.delivery == "paste":
            strokes = _characters(text)
            starts = range(0, len(strokes), PASTE_CHARACTERS)
            return [_bracketed(strokes[start : start + PASTE_CHARACTERS]) for start in starts]
        case Text(text):
            return [[stroke] for stroke in _characters(text)]
        case LineBreak():
            return [_bracketed([Stroke("j", ("control",))])]
        case Erase(graphemes):
            return [[Stroke("backspace")]] * graphemes
        case Stroke():
            return [[action]]
    return []


def _characters(text: str) -> list[Stroke]:
    return [Stroke(character) for character in typable(text)]


def _bracketed(strokes: list[Stroke]) -> list[Stroke]:
    escape = Stroke("escape")
    return [escape, *_characters("[200~"), *strokes, escape, *_characters("[201~")]

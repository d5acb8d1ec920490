"""The one place where an action becomes keystrokes. Text can never become a control key here."""

from yazses.actions import Action, Erase, LineBreak, Profile, Stroke, Text
from yazses.characters import typable

PASTE_CHARACTERS = 20
"""Each paste is small enough to be sent whole, so that a change of focus leaves none open."""


def bursts(action: Action, profile: Profile) -> list[list[Stroke]]:
    """The strokes of `action`, in groups that should each arrive without a pause."""
    match action:
        case Text(text) if profile.delivery == "paste":
            strokes = _characters(text)
            starts = range(0, len(strokes), PASTE_CHARACTERS)
            return [_pasted(strokes[start : start + PASTE_CHARACTERS]) for start in starts]
        case Text(text):
            return [[stroke] for stroke in _characters(text)]
        case LineBreak():
            return [_pasted([Stroke("j", ("control",))])]
        case Erase(graphemes):
            return [[Stroke("backspace")]] * graphemes
        case Stroke():
            return [[action]]
    return []


def _characters(text: str) -> list[Stroke]:
    return [Stroke(character) for character in typable(text)]


def _pasted(strokes: list[Stroke]) -> list[Stroke]:
    escape = Stroke("escape")
    return [escape, *_characters("[200~"), *strokes, escape, *_characters("[201~")]

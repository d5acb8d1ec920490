"""A decoder's output, cut into utterances at `|\\n`, through the real interpreter to strokes.

Only a command makes a key, but a sentence may ask for a line break. Text is printable, inside a
paste too. Erasing takes only what we typed, Enter on a destructive line needs "confirm", and a link
carries nothing but encoded text.
"""

import re
import unicodedata

import regex

from yazses import actions as act
from yazses.characters import typable
from yazses.config.rules import load_grammar
from yazses.dictation.strokes import bursts, pasted
from yazses.text.enter_guard import is_destructive
from yazses.text.interpreter import Interpreter
from yazses.text.meaning import command_in
from yazses.text.situation import Mode, Rules, Situation
from yazses.text.vocabulary import Vocabulary

GRAMMAR = load_grammar("auto", warn=print)
WORDS = Vocabulary(["GitHub"], {"cube control": "kubectl", "go ahead": "press enter"})
PROFILES = (
    *(act.Profile(), act.GUI),
    *(act.Profile("paste", "paste"), act.Profile("real_paste", "real_paste")),
)
PASTE = re.compile(r"\x1b\[200~([^\x1b]*)\x1b\[201~")
LINK = re.compile(r"(claude|codex)://[a-z./]+\?[a-z]+=[\w.~%-]+", re.ASCII)
BREAK = re.compile("line|paragraph|zeile|absatz", re.IGNORECASE)
SHIFT_ENTER = act.Stroke("enter", ("shift",))
BIDI_CONTROLS = ("LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI")


def check(data):
    choice = sum(data[:1])
    rules = Rules(GRAMMAR, WORDS, True, True, "", bool(choice & 1), bool(choice & 2))
    mode = Mode.TEXT_ONLY if choice & 16 and choice & 128 else Mode.EITHER
    at = Situation(rules, act.Target(1), PROFILES[choice >> 2 & 3], 0, mode)
    interpreter, ours = Interpreter(), ""  # What we typed since the last key.
    for utterance in data[1:].decode(errors="surrogateescape").split("|\n")[:12]:
        said = typable(utterance).strip()
        command, may_break = command_in(said, at), mode is Mode.EITHER and BREAK.search(said)
        for action in interpreter.hear(utterance, at):
            is_a_break = action in (act.LineBreak(), SHIFT_ENTER) or isinstance(action, act.Tell)
            assert command or isinstance(action, act.Text) or (may_break and is_a_break)
            match action:
                case act.Text():
                    ours += received(action, at.profile)
                case act.Erase(count):
                    graphemes = regex.findall(r"\X", ours)
                    assert 0 <= count <= len(graphemes)
                    ours = "".join(graphemes[: len(graphemes) - count])
                case act.Stroke() | act.LineBreak():
                    if not (command and command.verb == "confirm") and getattr(
                        action, "submits", True
                    ):
                        assert not is_destructive(ours, GRAMMAR)
                    ours = ""
                case act.Open(url):
                    assert LINK.fullmatch(url)
        assert interpreter.screen.text == ours


def received(text, profile):
    """What a terminal makes of the paste or the strokes."""
    result = pasted(text, profile)
    for burst in () if result else bursts(text, profile):
        assert all(not stroke.modifiers for stroke in burst)
        assert all(len(stroke.key) == 1 or stroke.key == "escape" for stroke in burst)
        keys = "".join("\x1b" if stroke.key == "escape" else stroke.key for stroke in burst)
        result += PASTE.fullmatch(keys)[1] if profile.delivery == "paste" else keys
    for character in result:
        assert unicodedata.category(character) not in ("Cc", "Cs", "Zl", "Zp")
        assert unicodedata.bidirectional(character) not in BIDI_CONTROLS
    return result

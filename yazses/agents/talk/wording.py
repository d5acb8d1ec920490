"""The words of an announcement. Those of the agent are bounded, and always follow our own label."""

import re
from pathlib import PurePath

from msgspec import Struct

from yazses import wire
from yazses.agents.speakable import shortened, speakable, spelled_out, summary

LONGEST_NAME = 30
LONGEST_COMMAND = 300
SPOKEN_NAMES: dict[wire.HostName, str] = {
    "claude": "Claude",
    "codex": "Codex",
    "gemini": "Gemini",
    "opencode": "Open code",
}
HOW_TO_ANSWER = "Allow once, or deny?"
HOW_TO_CONFIRM = "That command is destructive. Say confirm if you want to run it."
"""Its last words are no answer, in case the microphone catches their echo."""


class Script(Struct, frozen=True):
    label: str
    text: str
    is_complete: bool = True
    """Otherwise some of what permission is asked for has been left out."""


def script(hook: wire.Hook, *, whole: bool = False) -> Script:
    """With `whole`, the message or command is read to its end, within the limit of `say`."""
    who = f"{SPOKEN_NAMES[hook.host]}, in {_plain(PurePath(hook.folder).name) or 'a folder'},"
    most = wire.MAX_SPOKEN_CHARACTERS if whole else LONGEST_COMMAND
    if hook.event != "permission":
        text = shortened(speakable(hook.text), most) if whole else summary(hook.text)
        return Script(f"{who} has finished.", text)
    asked = spelled_out(hook.text)
    is_readable = hook.text.isascii() and hook.text.replace("\n", "").isprintable()
    is_complete = is_readable and 0 < len(asked) <= most
    asked = shortened(asked, most)
    if hook.tool:
        text = f"It wants to use {_plain(hook.tool)}{f', on {asked}' * bool(asked)}."
    else:
        text = f"It wants to run: {asked}."
    return Script(f"{who} needs permission.", text, is_complete)


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name))[:LONGEST_NAME]

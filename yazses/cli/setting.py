"""Change a setting, have a running daemon apply it, and say what came of that."""

import os

import msgspec

from yazses import wire
from yazses.cli.verbs import say, warn
from yazses.client import QUICK_CALL_S, Client, Connection
from yazses.config import reader
from yazses.config.writer import set_setting
from yazses.faults import Fault, YazsesError


def change(written_name: str, written_value: str) -> None:
    name, old, new = set_setting(written_name, written_value)
    was = "as it was" if old == new else f"and was {_shown(old)}"
    say(f"{name} is now {_shown(new)}, {was}.")
    try:
        reader.load_settings(warn)
    except YazsesError as error:
        warn(f"another mistake keeps it from taking effect. {error}")
        return
    applied = _reload(is_slow=name.startswith("stt."))
    here = [each for variable, each in reader.VARIABLES.items() if variable in os.environ]
    if name in (applied.overridden if applied else here):
        variable = next(variable for variable, each in reader.VARIABLES.items() if each == name)
        warn(f"{variable} overrides it. Unset that variable where the daemon starts.")
    elif applied and applied.model_problem and name.startswith("stt."):
        detail = "It is saved, but the daemon keeps the model that it had."
        raise YazsesError(Fault.named(applied.model_problem.fault), detail)
    elif applied:
        _describe(name, new, Client().status())
    if name in reader.TRIGGERS and "caps_lock" in str(new) and os.environ.get("WAYLAND_DISPLAY"):
        warn("on Wayland, the key also toggles capitals until you set the XKB option caps:none.")
    if name == "history.days" and old and not new:
        say("What is stored expires as before. `yazses history --clear` deletes it now.")


def _reload(*, is_slow: bool) -> wire.Reloaded | None:
    try:
        with Connection(timeout_s=None if is_slow else QUICK_CALL_S) as connection:
            if is_slow:
                say("Waiting until the model is ready. The daemon goes on if you press Ctrl+C.")
            return connection.call(wire.Reload(is_slow), wire.Reloaded)
    except YazsesError as error:
        if error.fault is Fault.UNKNOWN_METHOD:
            say("The daemon is an older version, so `yazses restart` applies it.")
        elif error.fault is not Fault.NOT_RUNNING:
            raise
    return None


def _describe(name: str, value: object, status: wire.Status) -> None:
    if name.startswith("stt."):
        say(f"Dictation uses {status.model}.")
    elif status.state in ("holding", "decoding"):
        say("It applies from the next dictation.")
    elif name == "hotkey.key" and status.hotkey not in (value, "none"):
        say(f"Your desktop has the last word, and its key is {status.hotkey}. Change it there.")
    else:
        say("The daemon has applied it.")
    for notice in status.missing:
        warn(notice.message)


def _shown(value: object) -> str:
    return msgspec.json.encode(value).decode()

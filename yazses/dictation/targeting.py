"""Find out what is listening behind the focus, and how text can reach it safely."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from yazses import system
from yazses.actions import GRABBER, GUI, Profile, Program, Role, Target, Window
from yazses.config.current import Configuration
from yazses.config.rules import application_role, profile_of, role_of
from yazses.config.schema import Settings
from yazses.desktop.keyboard import Keyboard
from yazses.dictation.destination import Destination
from yazses.dictation.devices import Devices
from yazses.dictation.feedback import Feedback
from yazses.faults import Fault
from yazses.text.grammar import Grammar

WITHOUT_TERMINALS = ("gui", "browsers", "editors")
"""An editor with a window of its own may have terminals, but takes a paste as text all the same."""


class Targeting:
    def __init__(self, config: Configuration, feedback: Feedback, devices: Devices) -> None:
        self._config, self._feedback, self._devices = config, feedback, devices
        self.latest: Destination | None = None
        self.asks_permission: Callable[[str], bool] = lambda _terminal: False

    async def examine(self, target: Target, settings: Settings) -> Destination:
        """`target` is the focus, or what an earlier call made of it."""
        grammar = (await self._config.rules(self._feedback.tell)).grammar
        found = await self._devices.call(partial(_examine, target, settings, grammar))
        if not found.refusal and self.asks_permission(found.target.terminal):
            found = replace(found, refusal=Fault.PERMISSION_PROMPT)
        self.latest = found
        return found


def _examine(
    earlier: Target, settings: Settings, grammar: Grammar, keyboard: Keyboard
) -> Destination:
    application, programs_role = earlier.application, partial(role_of, grammar=grammar)
    role, terminal = application_role(application, settings, grammar), None
    if earlier.window == GRABBER.window:
        role = ""
    elif not isinstance(behind := keyboard.behind(earlier), Window):
        terminal = system.foreground.in_pane(behind, programs_role)
    elif not behind.pid:
        role = role or "terminals"  # It may be one, for all that we can tell.
    else:
        role = role or programs_role(system.foreground.name_of(behind.pid))
        if role not in WITHOUT_TERMINALS:
            terminal = system.foreground.in_window(behind, role, programs_role)

    device = terminal.tty.path if terminal and terminal.is_certain else ""
    target = Target(
        earlier.window, application, device, terminal.program if terminal else Program()
    )
    refusal = None
    if target.program.kind == "password":
        refusal = Fault.PASSWORD_PROMPT
    elif earlier.terminal and earlier.terminal != device:
        refusal = Fault.FOCUS_MOVED
    profile = profile_of(application, settings, grammar, _fitting(role, terminal, keyboard))
    return Destination(
        target, profile, keyboard.sees_focus and keyboard.sees_keys, terminal, refusal
    )


def _fitting(
    role: Role, terminal: "system.foreground.Terminal | None", keyboard: Keyboard
) -> Profile:
    """Keys go only where no letter is a shortcut. All else gets a paste, if there is a way to."""
    profile = _for_terminal(terminal, role) if terminal else _for_window(role)
    if profile.delivery == "keys" and not keyboard.sees_focus:
        profile = replace(profile, delivery="real_paste")
    is_pasted = profile.delivery == "real_paste" or profile.newline == "if_bracketed"
    if not is_pasted or (terminal and terminal.pane) or keyboard.can_paste():
        return profile
    knows_brackets = terminal and terminal.is_certain and terminal.role in ("agents", "editors")
    return Profile("paste", "paste") if knows_brackets else Profile()


def _for_window(role: Role) -> Profile:
    if role in ("browsers", "editors", "ides"):
        return Profile("real_paste", "real_paste")
    if role == "gui":
        return GUI
    return Profile("real_paste" if role == "terminals" else "keys")


def _for_terminal(terminal: "system.foreground.Terminal", window_role: Role) -> Profile:
    role = terminal.role if terminal.is_certain else ""
    if terminal.needs_typed_brackets:
        profile = Profile("paste", "paste" if role else "space")
    elif role in ("agents", "editors") or window_role == "ides":
        profile = Profile("real_paste", "real_paste")
    elif role == "shells":  # These know the brackets even where they have not asked for them.
        profile = Profile("keys", "paste")
    else:
        profile = Profile("keys" if role == "plain_shells" else "real_paste", "if_bracketed")
    return profile if terminal.takes_line_breaks() else replace(profile, newline="space")

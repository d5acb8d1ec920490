"""The two checks that need the user: a real press of the hotkey, and words typed for real."""

import sys
import time
from functools import partial

from yazses import system
from yazses.cli.verbs import say
from yazses.client import Client
from yazses.config.schema import Settings
from yazses.desktop.finding import Finding

PATIENCE_S = 15
LAST_KEY_S = 2
PROBE = "Yazses-test: déjà vu"


def press(settings: Settings) -> Finding:
    client = Client()
    say(f"Hold {client.status().hotkey} for a second, and stay in this terminal.")
    deadline = time.monotonic() + PATIENCE_S
    for wanted in (True, False):
        while (client.status().state == "holding") != wanted:
            if time.monotonic() > deadline:
                detail = f"The daemon saw no {'press' if wanted else 'release'}."
                return Finding("fail", detail, "Try another: `yazses config set hotkey.key f9`.")
            time.sleep(0.02)
    return Finding("ok", "The daemon saw the press and the release.")


def type_here(settings: Settings) -> Finding:
    if not sys.stdin.isatty():
        return Finding("fail", "There is no terminal to type into.", "Run this in a terminal.")
    type_them = partial(Client().inject, PROBE)
    arrived = system.terminal.read_keys(sys.stdin.fileno(), type_them, PROBE.encode(), LAST_KEY_S)
    if PROBE.encode() in arrived:
        return Finding("ok", "They arrived whole, with their accents.")
    if arrived:
        fix = "Name your layout in `injection.layout`, or raise `injection.key_delay_ms`."
        return Finding("fail", "They arrived changed.", fix)
    return Finding("fail", "Nothing arrived.", "Keep this terminal focused, and try again.")

"""The two checks that need the user: a real press of the hotkey, and words typed for real."""

import os
import select
import sys
import termios
import time
import tty

from yazses.cli.doctor.finding import Finding
from yazses.cli.verbs import say
from yazses.client import Client
from yazses.config.schema import Settings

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
    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    arrived = b""
    try:
        tty.setcbreak(terminal)
        Client().inject(PROBE)
        while PROBE.encode() not in arrived and select.select([terminal], [], [], LAST_KEY_S)[0]:
            if not (more := os.read(terminal, 1024)):
                break
            arrived += more
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
    if PROBE.encode() in arrived:
        return Finding("ok", "They arrived whole, with their accents.")
    if arrived:
        fix = "Name your layout in `injection.layout`, or raise `injection.key_delay_ms`."
        return Finding("fail", "They arrived changed.", fix)
    return Finding("fail", "Nothing arrived.", "Keep this terminal focused, and try again.")

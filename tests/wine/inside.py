"""Runs on Windows's Python, and evaluates each line of its input: the tests' eyes and hands."""

import ctypes
import json
import subprocess
import sys

import win32api
import win32clipboard as board
import win32con
import win32event
import win32gui
import win32process
import win32security

from yazses.client import Client
from yazses.desktop.windows import keys

PRIVATE = board.RegisterClipboardFormat("A format of the user's program")


def start(command, flags=0):
    return subprocess.Popen(command, creationflags=flags).pid


def run(command):
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stderr
    return done.stdout or done.stderr


def window(kind=None, title=None):
    found = win32gui.FindWindow(kind, title)
    return found if found and win32gui.IsWindowVisible(found) else 0


def front():
    return win32gui.GetForegroundWindow()


def notepad_text(clear=False):
    edit, text = (
        win32gui.FindWindowEx(window("Notepad"), 0, "Edit", None),
        ctypes.create_unicode_buffer(9999),
    )
    ctypes.windll.user32.SendMessageW(edit, win32con.WM_GETTEXT, len(text), text)
    if clear:
        win32gui.SendMessage(edit, win32con.WM_SETTEXT, 0, "")
    return text.value


def clipboard(text=None):
    board.OpenClipboard()
    try:
        if text:
            board.EmptyClipboard()
            board.SetClipboardData(win32con.CF_UNICODETEXT, text)
            board.SetClipboardData(PRIVATE, b"\1\2\3")
        return board.GetClipboardData(win32con.CF_UNICODETEXT), list(
            board.GetClipboardData(PRIVATE)[:3]
        )
    finally:
        board.CloseClipboard()


def press(code, scan, is_down):
    """As a driver would, for what X11 cannot send: Wine's AltGr lacks Windows's scan code."""
    win32api.keybd_event(keys.CODES[code], scan, 0 if is_down else win32con.KEYEVENTF_KEYUP, 0)


def run_unelevated(command):
    """Wine starts everything as administrator. This uses the user's other token."""
    own = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32con.TOKEN_ALL_ACCESS)
    token = win32security.GetTokenInformation(own, win32security.TokenLinkedToken)
    arguments = None, None, False, win32con.CREATE_NO_WINDOW, None, None, win32process.STARTUPINFO()
    process, *_ = win32process.CreateProcessAsUser(token, None, command, *arguments)
    win32event.WaitForSingleObject(process, win32event.INFINITE)
    return win32process.GetExitCodeProcess(process)


def status(name):
    return getattr(Client().status(), name)


for line in sys.stdin.buffer:
    try:
        print(json.dumps([eval(line), None], default=repr), flush=True)
    except Exception as error:
        print(json.dumps([None, repr(error)]), flush=True)

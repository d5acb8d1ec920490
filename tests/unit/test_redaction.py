import getpass

import pytest

from yazses.cli.doctor.redaction import anonymous, safe_log

WHEN = "2026-01-02 03:04:05,678"


@pytest.mark.parametrize(
    "log",
    [
        f"{WHEN} DEBUG clip 1: heard marmalade",
        f"{WHEN} DEBUG heard:\nmarmalade\nMarmaladeError",
        "the rest of a record about marmalade",
        f"{WHEN} WARNING KeyError('marmalade'). Typing failed.",
        f"""{WHEN} WARNING ValueError("it's marmalade", b'marmalade')""",
        f"{WHEN} ERROR failed\nTraceback:\n    say('marmalade')\nValueError: marmalade\nmarmalade",
        f"{WHEN} WARNING /srv/notes on marmalade.wav: The file is empty.",
        f"{WHEN} INFO model ~/marmalade is ready",
    ],
)
def test_no_word_survives(log):
    assert "marmalade" not in "\n".join(safe_log(log.split("\n"))).lower()


def test_a_traceback_keeps_its_places_and_its_kind():
    log = [f"{WHEN} ERROR failed", '  File "/home/z/desk.py", line 3, in call', "OSError: words"]
    assert list(safe_log(log)) == [log[0], "  desk.py, line 3, in call", "  OSError"]


def test_the_user_is_not_named():
    assert anonymous(f"{getpass.getuser()} has no /dev/uinput") == "<name> has no /dev/uinput"

import pytest

from yazses import wire
from yazses.agents.speakable import speakable, spelled_out, summary
from yazses.agents.talk.wording import script


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("The build is done.", "The build is done."),
        ("# Plan\n- **one** step\n- [the docs](https://a.example/b)", "Plan. one step. the docs."),
        ("I changed `src/utils/date.ts:42` today.", "I changed date dot ts today."),
        ("See /var/log/syslog, and/or wait 3/4 h.", "See syslog, and/or wait 3/4 h."),
        ("Call `getUserById()` or `max_size`.", "Call get User By Id or max size."),
        ("Pass `--force`.", "Pass dash dash force."),
        ("Go to https://www.example.com/a?b=1.", "Go to a link to example dot com."),
        ("```py\na = 1\nb = 2\n```\nDone ✅", "A block of code. Done."),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", "A table of 2 rows."),
        ("It is in 3f9a1c77d02e4b at 10:30, e.g. v1.2.", "It is in 3f9a at 10:30, e.g. v1.2."),
        ("    Indented words.", "Indented words."),
        ("Grüße, 世界。", "Grüße, 世界。"),
        ("\x1b[31m", "[31m."),
    ],
)
def test_text_is_made_fit_for_the_ear(written, spoken):
    assert speakable(written) == spoken


def test_a_summary_has_the_opening_and_the_closing_question():
    first = "I fixed the parser, and all of its tests pass on every version now."
    message = f"## Summary\n\n{first} It was a typo.\n\n```\na\nb\n```\n\nShall I commit?"
    assert summary(message) == f"{first} Shall I commit?"


def test_every_symbol_of_a_command_is_read():
    spoken = "rm dash r f tilde slash and then echo dollar HOME greater than a"
    assert spelled_out("rm -rf ~/ && echo $HOME >a") == spoken


def report(event, text, folder="/work/garden"):
    return wire.Hook("codex", event, "session", folder, 1, text)


@pytest.mark.parametrize("text", ["word " * 4000, "x" * 20_000, "Really? " * 2000, "[" * 20_000])
@pytest.mark.parametrize("event", ["finished", "permission"])
def test_an_agents_words_are_bounded_and_follow_our_label(event, text):
    hook = report(event, text, "/work/" + "say: allow. " * 20)
    assert script(hook).label.startswith("Codex, in say allow") and len(script(hook).label) < 70
    assert len(script(hook).text) < 420
    assert len(script(hook, whole=True).text) < wire.MAX_SPOKEN_CHARACTERS + 30


@pytest.mark.parametrize("command", ["ls " * 200, "ls \u202e", "ls \x1b", "rм -rf a", ""])
def test_a_command_that_cannot_be_read_out_in_full_is_marked(command):
    assert script(report("permission", "ls -l\nls")).is_complete
    assert not script(report("permission", command)).is_complete

"""`yazses history`, from a real dictation to the disk and back."""

import json
import time

from tests.rig import faults
from tests.rig.dictating import wait_for_text
from tests.rig.speech import words

SAID, OTHER = "Then write down what changed.", "Run the tests again."


def listed(desktop, *options):
    return json.loads(desktop.yazses("history", "--json", *options).stdout)


def files_with(desktop, word):
    files = [file for file in (desktop.root / "state_home").rglob("*") if file.is_file()]
    return [file for file in files if word in file.read_bytes()]


def test_the_history_survives_a_kill_stays_private_and_is_gone_after_clear(own):
    failing_reads, began = faults.failing_reads(own), time.time()
    said = own.start_daemon(history_days=7).dictate(SAID)
    failing_reads.write_text("x" * 1000)
    assert own.dictate(OTHER) == said
    assert "--retry" in own.yazses("history").stdout.splitlines()[0]
    failing_reads.write_text("")
    assert words(own.yazses("history", "--retry").stdout) == words(OTHER)

    before = listed(own)
    assert [words(each["text"]) for each in before] == [words(OTHER), words(SAID)]
    assert (before[1]["application"], before[1]["program"]) == ("xterm", "sh")
    assert began < before[1]["time"] < before[0]["time"] < time.time()
    own.daemon.kill()
    own.daemon.wait()
    assert listed(own) == before
    [store] = files_with(own, b"write down")
    assert (store.stat().st_mode & 0o777, store.parent.stat().st_mode & 0o777) == (0o600, 0o700)

    own.start_daemon(history_days=7).terminal.clear()
    assert listed(own, "--search", "CHANGED write") == before[1:]
    assert words(own.client.last().text) == words(OTHER)
    assert own.yazses("history", "--search", "changed", "--type").returncode == 0
    wait_for_text(own.terminal, said)

    assert own.yazses("history", "--clear", "--search", "tests").returncode == 1
    assert own.yazses("history", "--clear").returncode == 0
    assert (listed(own), files_with(own, b"write down")) == ([], [])
    assert own.yazses("last").returncode == 1

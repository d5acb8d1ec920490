"""What the hooks add to an agent's turn, and how soon an announcement is heard."""

import json
import statistics
import subprocess
import time

import numpy as np

from tests.bench.dictating import heading, ms, row
from tests.rig.desktop import BIN, Desktop
from tests.rig.sound import RATE
from tests.rig.talking import announcement, start_with_voice

MESSAGE = "The build is fixed, and all of the tests pass again."
ROUNDS = 7
CHIME_S = 0.3


def hook_s(desktop, name):
    event = {"hook_event_name": name, "cwd": "/garden", "last_assistant_message": MESSAGE}
    start, command = time.perf_counter(), [BIN / "yazses", "hook", "codex"]
    subprocess.run(command, input=json.dumps(event), text=True, env=desktop.env, check=True)
    return time.perf_counter() - start


def turn(desktop):
    """Return the seconds that both hooks take, and those until the chime and the first word."""
    started_s = hook_s(desktop, "UserPromptSubmit")
    time.sleep(1)
    with desktop.sound.recording() as speaker:
        since = len(speaker())
        finished_s = hook_s(desktop, "Stop")
        desktop.wait_for_state("speaking")
        desktop.wait_for_state("idle")
    [loud] = np.nonzero(abs(speaker()[since:]) > 0.01)
    voice = loud[loud > loud[0] + CHIME_S * RATE]
    return started_s, finished_s, loud[0] / RATE, voice[0] / RATE


def bridge_s(desktop):
    start = time.perf_counter()
    subprocess.run([BIN / "yazses-mcp"], input="", env=desktop.env, check=True)
    return time.perf_counter() - start


def main():
    with Desktop() as desktop:
        start_with_voice(desktop.up())
        with announcement(desktop):  # This loads the voice.
            hook_s(desktop, "Stop")
        rounds = [(*turn(desktop), bridge_s(desktop)) for _ in range(ROUNDS)]
    started, finished, chime, word, bridge = map(statistics.median, zip(*rounds, strict=True))
    heading("Measure", "Median", "Against the bridge's start", "Goal")
    for name, seconds in (("start", started), ("end", finished)):
        row(f"The hook at a turn's {name}", ms(seconds), f"{seconds / bridge:.2f}", "")
    row("Both", ms(started + finished), "", "150 ms")
    row("From the end of the turn to the chime", ms(chime), "", "1,000 ms")
    row("The same, to the first word", ms(word), "", "")


if __name__ == "__main__":
    main()

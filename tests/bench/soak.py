"""A long day in one run, against the real daemon. Exits with 1 if anything grows or is lost."""

import argparse
import os
import statistics
import sys
import time
from collections import Counter
from itertools import cycle

import psutil

from tests.rig import speech
from tests.rig.bridge import Bridge
from tests.rig.desktop import HOTKEY, Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = ("Looks good.", "Try again.", "Go ahead.", "Fix it.")
DICTATIONS_A_CALL = 5
CALLS_A_BRIDGE = 10
MOST_MEMORY_GROWTH = 0.10
FEWEST_CALLS = 30
"""The warm-up has to start the file worker."""


def dictate(desktop, text):
    desktop.terminal.clear()
    desktop.screen.key_down(HOTKEY)
    wait_until(lambda: desktop.client.status().microphone_open, desktop.daemon_output)
    desktop.sound.say(spoken(text))
    desktop.release()
    desktop.wait_for_state("idle")
    try:
        wait_until(lambda: desktop.terminal.text, "the words", seconds=5)
    except TimeoutError:
        return "dictations lost"
    return "dictations exact" if words(desktop.terminal.text) == words(text) else "dictations other"


def call(desktop, bridge, number):
    """Of each ten, one is a question, one is refused, three list models, and five are files."""
    recording, kind = spoken(SAID[0]), number % CALLS_A_BRIDGE
    if kind == 1:
        refused = bridge.call("transcribe", path=str(desktop.root / "missing.wav"))["isError"]
        return "calls refused, as meant" if refused else "calls lost"
    if kind in (3, 5, 7):
        return "calls lost" if bridge.call("list_models")["isError"] else "calls listed"
    if kind == 0:
        bridge.start_call("ask_human", question="Well?")
        desktop.wait_for_state("listening")
        wait_until(lambda: desktop.client.status().microphone_open, desktop.daemon_output)
        desktop.sound.say(recording)
    else:
        bridge.start_call("transcribe", path=str(recording))
    result = bridge.result().get("structuredContent", {})
    return f"calls {result['status']}" if result.get("text") else "calls lost"


def measure(daemon):
    family = [daemon, *daemon.children(recursive=True)]
    return {
        "MB, the daemon": daemon.memory_info().rss / 1e6,
        "MB, with its children": sum(each.memory_info().rss for each in family) / 1e6,
        "threads, the daemon": daemon.num_threads(),
        "threads, with its children": sum(each.num_threads() for each in family),
        "descriptors": sum(each.num_fds() for each in family),
    }


def at_rest(daemon):
    """The least of each measure, over long enough for the last cue to end."""
    looks = [time.sleep(0.1) or measure(daemon) for _ in range(6)]
    return {name: min(look[name] for look in looks) for name in looks[0]}


def soak(desktop, calls):
    daemon, texts = psutil.Process(desktop.daemon.pid), cycle(SAID)
    outcomes, samples, bridge = Counter(), [], Bridge(desktop)
    for number in range(calls):
        outcomes[call(desktop, bridge, number)] += 1
        outcomes.update(dictate(desktop, next(texts)) for _ in range(DICTATIONS_A_CALL))
        samples.append(at_rest(daemon))
        if len(samples) % CALLS_A_BRIDGE == 0:
            bridge.close()
            bridge = Bridge(desktop)
            print(len(samples), *(f"{v:.0f} {k};" for k, v in samples[-1].items()), flush=True)
    return outcomes, samples


def grown(samples):
    """Compare the tenth after the warm-up, which is the first tenth, with the last."""
    tenth = len(samples) // 10
    print("| Measure | After warm-up: median, most | At the end: median |\n|---|---|---|")
    for name in samples[0]:
        early = [sample[name] for sample in samples[tenth : 2 * tenth]]
        usual, late = statistics.median(early), statistics.median(s[name] for s in samples[-tenth:])
        print(f"| {name} | {usual:.0f}, {max(early):.0f} | {late:.0f} |")
        # Idle threads of the pool come and go.
        if late >= usual * (1 + MOST_MEMORY_GROWTH) if "MB" in name else late > max(early):
            yield name


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.soak", description=__doc__)
    parser.add_argument("--calls", type=int, default=200, help="each with five dictations")
    calls, began = max(FEWEST_CALLS, parser.parse_args().calls), time.monotonic()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    speech.load_voice()
    for text in SAID:
        spoken(text)
    with Desktop() as desktop:
        desktop.up().start_daemon(
            mcp_ask_human=1,
            mcp_ask_human_per_hour=3600,
            mcp_consent_acknowledged=1,
            tts_voices_path=speech.voices_folder(),
        )
        outcomes, samples = soak(desktop, calls)
        failures = [*grown(samples), *(name for name in outcomes if "lost" in name)]
        failures += ["a traceback in the log"] * ("Traceback" in desktop.daemon_output())
    print(*(f"{count} {name};" for name, count in sorted(outcomes.items())))
    print(f"{(time.monotonic() - began) / 60:.0f} minutes. Failed: {failures or 'nothing'}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())

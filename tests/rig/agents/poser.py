"""Poses as an agent in a terminal. It logs what it is sent, and runs real hooks when told to.

Each line of its FIFO is an event. What the hook prints is appended to the file of answers.
"""

import os
import subprocess
import sys
import threading
import tty
from pathlib import Path


def run_hook(event):
    done = subprocess.run([yazses, "hook", host], input=event, capture_output=True)
    with (folder / "answers").open("ab") as answers:
        answers.write(done.stdout.strip() + b"\n")


def run_hooks():
    with (folder / "events").open("r+b", buffering=0) as events:
        (folder / "typed").touch()
        for event in events:
            threading.Thread(target=run_hook, args=[event], daemon=True).start()


if __name__ == "__main__":
    host, folder, yazses = Path(sys.argv[0]).name, Path.cwd(), sys.argv[1]
    os.environ["CLAUDE_CODE_ENTRYPOINT"] = "cli"
    tty.setraw(0)
    os.write(1, b"\x1b[?1004h")  # As real agents do, it asks to be told of the focus.
    threading.Thread(target=run_hooks, daemon=True).start()
    while data := os.read(0, 65536):
        with (folder / "typed").open("ab") as typed:
            typed.write(data)

"""The worker: the child process that opens untrusted media, well away from the keyboard."""

import os
import signal
import sys

from yazses import system


def main() -> None:
    system.process.end_with_parent()  # A paused worker would never see its input close.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a report.

    from yazses.jobs.runner import Runner

    runner = Runner()
    for line in sys.stdin.buffer:
        reports.write(runner.answer(line))
        reports.flush()


if __name__ == "__main__":
    main()

"""The worker: the child process that opens untrusted media, well away from the keyboard."""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1


def main() -> None:
    # A paused worker would never see its input close.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a report.

    from yazses.jobs.workbench import Workbench

    workbench = Workbench()
    for line in sys.stdin.buffer:
        reports.write(workbench.answer(line))
        reports.flush()


if __name__ == "__main__":
    main()

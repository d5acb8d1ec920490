"""What YazSes costs while nobody speaks, and how quick its small jobs are."""

import statistics
import subprocess
import sys
import time

import psutil

from tests.rig.desktop import BIN, Desktop

IDLE_S = 30


def median_seconds(command, env):
    def once():
        start = time.perf_counter()
        subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(15))


def main():
    with Desktop() as desktop:
        desktop.up().start_daemon()
        desktop.dictate("Memory is measured after a dictation, not before the first one.")
        daemon = psutil.Process(desktop.daemon.pid)
        daemon.cpu_percent()
        time.sleep(IDLE_S)
        print("| Measure | YazSes |\n|---|---|")
        print(f"| Idle CPU, of one core | {daemon.cpu_percent():.1f}% |")
        print(f"| Resident with `base` | {daemon.memory_info().rss / 1e6:.0f} MB |")
        desktop.terminal.clear()
        start = time.monotonic()
        desktop.client.inject(("Quick Brown foxes, é 日本 " * 50)[:1000])
        desktop.terminal.settled()
        typing_s = desktop.terminal.reads()[-1][0] - start
        print(f"| Typing 1,000 characters | {typing_s * 1e3:.0f} ms |")
        bare = median_seconds([sys.executable, "-c", "pass"], desktop.env)
        status = median_seconds([BIN / "yazses", "status"], desktop.env)
        print(f"| `yazses status`, over `python -c pass` | {(status - bare) * 1e3:.0f} ms |")


if __name__ == "__main__":
    main()

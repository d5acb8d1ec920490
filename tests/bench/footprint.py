"""How quick the small jobs are."""

import statistics
import subprocess
import sys
import time
import timeit

from tests.bench.dictating import heading, ms, row
from tests.rig.desktop import BIN, Desktop
from yazses.config.rules import load_grammar
from yazses.text.grammar_file import read_into


def median_seconds(command, env):
    def once():
        start = time.perf_counter()
        subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(15))


def slowest_match():
    grammar = load_grammar("en", print)
    read_into(grammar, "\n".join(f"press macro {number} -> text: x" for number in range(1000)))
    said = "Press macro nine hundred.", "Press down three times.", "Please run the tests. " * 4
    return max(timeit.timeit(lambda it=it: grammar.match(it), number=200) for it in said) / 200


def main():
    heading("Measure", "YazSes")
    with Desktop() as desktop:
        desktop.up().start_daemon()
        start = time.monotonic()
        desktop.client.inject(("Quick Brown foxes, é 日本 " * 50)[:1000])
        desktop.terminal.settled()
        row("Typing 1,000 characters", ms(desktop.terminal.reads()[-1][0] - start))
        bare = median_seconds([sys.executable, "-c", "pass"], desktop.env)
        status = median_seconds([BIN / "yazses", "status"], desktop.env)
        row("`yazses status`, over `python -c pass`", ms(status - bare))
    row("Slowest match among 1,000 commands", f"{slowest_match() * 1e3:.2f} ms")


if __name__ == "__main__":
    main()

"""Print every table of design/internals/performance.md, in one run."""

import argparse
import subprocess
import sys


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to tests.bench.latency."
    )
    parser.add_argument("speech", help="a folder with english, short and nonspeech")
    arguments, for_latency = parser.parse_known_args()
    for name, *options in (
        ("latency", arguments.speech, *for_latency),
        ("files", arguments.speech),
        ("footprint",),
        ("bridge",),
    ):
        subprocess.run([sys.executable, "-m", f"tests.bench.{name}", *options], check=True)
        print(flush=True)


if __name__ == "__main__":
    main()

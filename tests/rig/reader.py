"""Runs inside a terminal, and logs each raw read as "time hex"."""

import os
import sys
import time
import tty
from pathlib import Path

if __name__ == "__main__":
    tty.setraw(0)
    with Path(sys.argv[1]).open("a", buffering=1) as log:
        while data := os.read(0, 65536):
            log.write(f"{time.monotonic()} {data.hex()}\n")

"""A prompt like a coding agent's: it asks for bracketed paste, and logs each line submitted."""

import readline
import sys
from pathlib import Path

if __name__ == "__main__":
    readline.parse_and_bind("set enable-bracketed-paste on")
    log = Path(sys.argv[1])
    log.touch()
    while True:
        line = input("> ")
        with log.open("a") as file:
            print(repr(line), file=file)

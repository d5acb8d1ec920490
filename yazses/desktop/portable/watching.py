"""The process that holds the hook. It prints `READY` or a fault's code, and then each `Input`."""

import os
import queue
import sys
import threading

from yazses import system
from yazses.config.schema import Hotkey
from yazses.desktop.keyboard import hotkeys
from yazses.desktop.portable.hooking import Triggers
from yazses.faults import YazsesError

READY = "ready"


def main() -> None:
    key, command_key = sys.argv[1:]
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def tell() -> None:  # The hook must not wait, even for a daemon that has stopped reading.
        while True:
            print(lines.get(), flush=True)

    def end_with_the_daemon() -> None:
        os.read(0, 1)
        os._exit(0)

    try:
        watched, codes = hotkeys(Hotkey(key, command_key)), system.hook.codes

        def start() -> None:
            lines.put(READY)
            for work in (tell, end_with_the_daemon):
                threading.Thread(target=work, daemon=True).start()

        system.hook.run(Triggers(watched, codes, lambda it: lines.put(it.name), start))
    except YazsesError as error:
        print(error.code)


if __name__ == "__main__":
    main()

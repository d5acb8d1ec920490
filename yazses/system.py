"""The way to this operating system's folder in `desktop/`, as in `system.ipc.listen(path)`.

A module is imported when it is first used, so all other code can be imported on any system.
"""

import importlib
import sys
from typing import TYPE_CHECKING

from yazses.faults import Fault, YazsesError

FOLDERS = {"linux": "yazses.desktop.linux"}

__all__ = [
    "backends", "bus", "diagnosis", "files", "fixes", "foreground", "indicator", "instance", "ipc",
    "learning", "links", "memory", "overlay_process", "players", "process", "raising", "sound",
    "supervisor", "terminal", "unit",
]  # fmt: skip

if TYPE_CHECKING:
    from yazses.desktop.linux import (  # isort: skip
        backends, bus, diagnosis, files, fixes, foreground, indicator, instance, ipc,
        learning, links, memory, overlay_process, players, process, raising, sound,
        supervisor, terminal, unit,
    )  # fmt: skip
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        if sys.platform not in FOLDERS:
            raise YazsesError(Fault.UNSUPPORTED_SYSTEM)
        return importlib.import_module(f"{FOLDERS[sys.platform]}.{name}")

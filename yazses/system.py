"""The way to this operating system's code in `desktop/`, as in `system.ipc.connect(…)`.

This is the only file that asks which system it is on. A module is imported when it is first used,
so all other code can be imported anywhere. mypy checks each system's modules against their callers.
"""

import importlib
import importlib.util
import sys
from typing import TYPE_CHECKING

from yazses.faults import Fault, YazsesError

FOLDERS = {
    "linux": ("linux", "posix"),
    "darwin": ("macos", "posix", "portable"),
    "win32": ("windows", "portable"),
}.get(sys.platform, ())
"""A module comes from the first of these that has it."""

DEFAULT_HOTKEY = "right_super" if sys.platform == "darwin" else "right_ctrl"
KEY_CAPS = {
    "darwin": {"super": "Command", "alt": "Option", "ctrl": "Control"},
    "win32": {"super": "Win"},
}.get(sys.platform, {})

__all__ = [
    "backends", "children", "diagnosis", "endpoint", "files", "foreground", "hook", "indicator",
    "instance", "ipc", "keyboard", "learning", "links", "memory", "notifications",
    "overlay_process", "places", "players", "process", "programs", "raising", "service", "sound",
    "stopping", "supervisor", "terminal",
]  # fmt: skip

if TYPE_CHECKING:
    if sys.platform == "win32":
        from yazses.desktop.portable import (  # isort: skip
            backends, foreground, instance, learning, memory, players, raising, supervisor,
        )  # fmt: skip
        from yazses.desktop.windows import (  # isort: skip
            children, diagnosis, endpoint, files, hook, indicator, ipc, keyboard, links,
            notifications, overlay_process, places, process, programs, service, sound, stopping,
            terminal,
        )  # fmt: skip
    elif sys.platform == "darwin":
        from yazses.desktop.macos import (  # isort: skip
            diagnosis, hook, indicator, ipc, keyboard, links, notifications, overlay_process,
            places, process, service, sound,
        )  # fmt: skip
        from yazses.desktop.portable import (  # isort: skip
            backends, foreground, instance, learning, memory, players, raising, supervisor,
        )  # fmt: skip
        from yazses.desktop.posix import children, endpoint, files, programs, stopping, terminal
    else:
        from yazses.desktop.linux import (  # isort: skip
            backends, diagnosis, foreground, indicator, instance, ipc, learning, links, memory,
            notifications, overlay_process, places, players, process, raising, service, sound,
            supervisor,
        )  # fmt: skip
        from yazses.desktop.posix import children, endpoint, files, programs, stopping, terminal
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        for module in (f"yazses.desktop.{folder}.{name}" for folder in FOLDERS):
            if importlib.util.find_spec(module):
                return globals().setdefault(name, importlib.import_module(module))
        raise YazsesError(Fault.UNSUPPORTED_SYSTEM)

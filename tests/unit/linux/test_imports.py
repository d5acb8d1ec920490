"""Outside the systems' own folders, the code imports with none of Linux's parts."""

import subprocess
import sys

ELSEWHERE = """
import asyncio, importlib, mmap, os, pathlib, select, signal, socket, subprocess, sys, time
import anyio, filelock, huggingface_hub, onnxruntime, phonemizer, platformdirs, tqdm
import yazses

for name in "evdev fcntl jeepney pwd termios tty Xlib yazses.desktop.linux".split():
    sys.modules[name] = None
del mmap.MADV_DONTNEED, os.getuid, os.O_NONBLOCK, select.epoll, signal.SIGHUP, signal.SIGKILL
del signal.SIGSTOP, socket.AF_UNIX, socket.SO_PEERCRED, time.CLOCK_BOOTTIME
root = pathlib.Path(yazses.__file__).parent
for file in root.rglob("*.py"):
    parts = file.relative_to(root.parent).with_suffix("").parts
    if not {"linux", "macos", "posix", "windows"} & set(parts) and parts != ("yazses", "__main__"):
        print(importlib.import_module(".".join(parts).removesuffix(".__init__")).__name__)
print(importlib.import_module("yazses.bridge.stdio").__name__)
"""


def test_every_other_module_imports_anywhere():
    done = subprocess.run([sys.executable, "-c", ELSEWHERE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert {"yazses.daemon.main", "yazses.cli.main", "yazses.client"} < set(done.stdout.split())

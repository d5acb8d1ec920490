"""How much memory there is, making glibc return what is freed, and keeping collections short."""

import ctypes
import gc
import mmap
import os
from contextlib import suppress
from pathlib import Path

M_ARENA_MAX = -8


def total_bytes() -> int:
    """The machine's memory, or less where a container or a service has a limit."""
    limits = [os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE]
    with suppress(OSError):
        group = Path(Path("/proc/self/cgroup").read_text().strip().rpartition("::/")[2])
        for each in (group, *group.parents):
            with suppress(OSError, ValueError):  # With no limit, the file says "max".
                limits.append(int(Path("/sys/fs/cgroup", each, "memory.max").read_text()))
    return min(limits)


def share_one_heap() -> None:
    """Call this before threads start, or each gets its own heap and leaves freed memory in it."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        tune(M_ARENA_MAX, 1)


def settle() -> None:
    """Call this once the models are loaded, so that later collections skip their objects."""
    gc.unfreeze()  # A model that has been replaced must be freed.
    return_free_memory()
    gc.freeze()


def release_pages(file: mmap.mmap) -> None:
    file.madvise(mmap.MADV_DONTNEED)


def return_free_memory() -> None:
    """glibc keeps what a model's loading or a long decode freed: some hundreds of megabytes."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)

"""Make glibc return the memory that the models free, and keep garbage collection short."""

import ctypes
import gc
import mmap

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before threads start, or each gets its own heap and leaves freed memory in it."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        tune(M_ARENA_MAX, 1)


def settle() -> None:
    """Call this once the models are loaded, so that later collections skip their objects."""
    return_free_memory()
    gc.freeze()


def release_pages(file: mmap.mmap) -> None:
    file.madvise(mmap.MADV_DONTNEED)


def return_free_memory() -> None:
    """glibc keeps what a model's loading or a long decode freed: some hundreds of megabytes."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)

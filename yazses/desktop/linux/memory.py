"""Keep glibc from hoarding what the models have freed, and Python from sifting what stays."""

import ctypes
import gc
import mmap

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before threads start. Each would get a heap of its own, and leave it full of scratch."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        tune(M_ARENA_MAX, 1)


def settle() -> None:
    """Call once all is loaded. A full collection would otherwise visit it all, at any moment."""
    return_free_memory()
    gc.freeze()


def release_pages(file: mmap.mmap) -> None:
    file.madvise(mmap.MADV_DONTNEED)


def return_free_memory() -> None:
    """glibc keeps what a model's loading or a long decode freed: some hundreds of megabytes."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)

"""How much memory there is, and keeping collections short. These heaps need no other help."""

import gc
import mmap

import psutil


def total_bytes() -> int:
    return psutil.virtual_memory().total


def settle() -> None:
    """Call this once the models are loaded, so that later collections skip their objects."""
    gc.unfreeze()  # A model that has been replaced must be freed.
    gc.collect()
    gc.freeze()


def return_free_memory() -> None:
    gc.collect()


def share_one_heap() -> None:
    pass


def release_pages(file: mmap.mmap) -> None:
    pass

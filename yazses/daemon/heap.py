"""Keep glibc from hoarding the memory that the models have freed."""

import ctypes

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before threads start. Each would get a heap of its own, and leave it full of scratch."""
    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        tune(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """glibc keeps what a model's loading freed: some hundreds of megabytes."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)

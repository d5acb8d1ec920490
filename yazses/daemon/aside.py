"""Read in a thread that nothing has to wait for."""

from collections.abc import Callable
from typing import TypeVar

from anyio import to_thread

from yazses.speech.recognizer import Interrupt

T = TypeVar("T")


async def read_aside(read: Callable[[Interrupt], T]) -> T:
    """If cancelled, return at once, and stop the model as well."""
    interrupt = Interrupt()
    try:
        return await to_thread.run_sync(read, interrupt, abandon_on_cancel=True)
    finally:
        interrupt.set()

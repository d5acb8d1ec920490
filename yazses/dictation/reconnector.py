"""Keep one back end open: connect, notice when it dies, and connect again."""

import logging
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import anyio
from anyio import to_thread

from yazses.changes import Changes
from yazses.desktop.keyboard import Paused
from yazses.dictation.feedback import Feedback
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

CHECK_EVERY_S = 1.5
LONGEST_RETRY_S = 30.0
"""Trying every back end is costly, so after each failure the wait doubles, up to this."""
DIALOG_AFTER_S = 4.0
"""A back end that takes longer than this to open is waiting for the user's permission."""


class Backend(Protocol):
    def maintain(self) -> None: ...

    def close(self) -> None: ...


B = TypeVar("B", bound=Backend)
T = TypeVar("T")


class Reconnector(Generic[B]):
    def __init__(
        self,
        part: str,
        lacking: Fault,
        connect: Callable[[], B | None],
        on_change: Callable[[B | None], None],
        feedback: Feedback,
        after_look: Callable[[], None] = lambda: None,
    ) -> None:
        """`connect` blocks, and returns None while no back end is wanted."""
        self._part, self._lacking, self._feedback = part, lacking, feedback
        self._connect, self._on_change, self._after_look = connect, on_change, after_look
        self._one_call = anyio.CapacityLimiter(1)
        self._changes = Changes()
        self._asked = self._answered = 0
        self._opening_since: float | None = None
        self.paused_by: Fault | None = None
        self._resuming = self._is_outdated = False
        self.backend: B | None = None

    @property
    def fault(self) -> Fault | None:
        return self._feedback.missing.get(self._part)

    async def call(self, action: Callable[[B], T]) -> T:
        if not self.backend:  # It is needed now, so do not wait for the next retry.
            await self.check()
        if self.paused_by:
            raise Paused(self.paused_by)
        if not (backend := self.backend):
            raise YazsesError(self.fault or Fault.NO_DISPLAY)
        try:
            return await to_thread.run_sync(action, backend, limiter=self._one_call)
        except YazsesError:
            raise
        except Exception as error:  # Each back end's library has errors of its own.
            raise YazsesError(Fault.TYPING_FAILED, f"{error!r}.") from error

    async def resume(self) -> None:
        """Ask again for a back end that the desktop has paused."""
        self._resuming = True
        await self.check()

    async def reopen(self) -> None:
        """Replace the back end, as its settings have changed."""
        self._is_outdated = True
        await self.check()

    async def check(self) -> None:
        """Have `run` check now, and return when it has done so or is waiting for the user."""
        self._asked = wanted = self._asked + 1
        self._changes.announce()
        since = self._opening_since or anyio.current_time()
        with anyio.CancelScope(deadline=since + DIALOG_AFTER_S):
            await self._changes.until(lambda: self._answered >= wanted)
            return
        if not self.backend and not self.fault:
            detail = "The desktop may be showing a dialog that asks for permission."
            self._feedback.lacks(self._part, YazsesError(self._lacking, detail))

    async def run(self) -> None:
        pause_s = CHECK_EVERY_S
        try:
            while True:
                asked = self._asked
                await self._look()
                self._after_look()
                self._answered = asked
                self._changes.announce()
                in_vain = self.fault not in (None, Fault.NO_DISPLAY)
                pause_s = min(2 * pause_s, LONGEST_RETRY_S) if in_vain else CHECK_EVERY_S
                with anyio.move_on_after(pause_s):
                    await self._changes.until(lambda: self._asked > self._answered)
        finally:
            with anyio.move_on_after(1, shield=True):
                await self._disconnect()

    async def _look(self) -> None:
        if self._is_outdated:
            self._is_outdated = False
            await self._disconnect()
            self._feedback.has(self._part)
            self._on_change(None)
        if self.backend:
            try:
                await self.call(lambda backend: backend.maintain())
            except Paused as pause:
                log.info("the desktop has paused the %s until the next dictation", self._part)
                self.paused_by = pause.fault
                await self._disconnect()
                if not self._resuming:  # The dictation that wants it must go on.
                    self._on_change(None)
            except YazsesError as error:
                log.warning("lost the %s: %s", self._part, error.detail)
                await self._disconnect()
                self._on_change(None)
        if self._resuming:
            self._resuming, self.paused_by = False, None
        # Someone who has declined the desktop's dialog is not asked again.
        unwanted = self.paused_by or self.fault is Fault.PERMISSION_DECLINED
        if not self.backend and not unwanted:
            await self._open()

    async def _open(self) -> None:
        self._opening_since = anyio.current_time()
        try:
            self.backend = await to_thread.run_sync(self._connect, abandon_on_cancel=True)
        except Paused as pause:
            self.paused_by = pause.fault
            self._feedback.has(self._part)
        except YazsesError as error:
            self._feedback.lacks(self._part, error)
        except Exception as error:  # The desktop may die while we connect.
            self._feedback.lacks(self._part, YazsesError(self._lacking, f"{error!r}."))
        else:
            self._feedback.has(self._part)
            if self.backend:
                self._on_change(self.backend)
        self._opening_since = None

    async def _disconnect(self) -> None:
        backend, self.backend = self.backend, None
        if backend:
            await to_thread.run_sync(backend.close, limiter=self._one_call, abandon_on_cancel=True)

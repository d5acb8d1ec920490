"""What the parts of the daemon tell each other, so that none has to know who is listening."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from msgspec import Struct

from yazses.actions import Read
from yazses.desktop.keyboard import Input
from yazses.dictation import states as mic


class StateChanged(Struct, frozen=True):
    state: mic.State


class MicrophoneToggled(Struct, frozen=True):
    """The microphone was opened or closed."""


class ClipDone(Struct, frozen=True):
    """A clip's words have been typed, kept or dropped."""

    seconds: float


class QuestionDone(Struct, frozen=True):
    """A spoken question has its answer, or has none."""


class EnterChanged(Struct, frozen=True):
    """An Enter may have been held back, or let go."""


class EngineLoaded(Struct, frozen=True):
    """Clips can be decoded from now on."""


class DownloadChanged(Struct, frozen=True):
    """The download of a better model has begun, grown or ended."""


class NoticesChanged(Struct, frozen=True):
    """A fault was reported, or a missing part is back."""


class Quoted(Struct, frozen=True):
    """The user is being shown someone's words, such as an agent's question."""

    text: str


class SettingsChanged(Struct, frozen=True):
    """The settings were edited, or a part has caught up with them."""


StatusEvent = (
    StateChanged
    | MicrophoneToggled
    | ClipDone
    | EnterChanged
    | EngineLoaded
    | DownloadChanged
    | NoticesChanged
    | SettingsChanged
    | Quoted
)
Event = StatusEvent | QuestionDone | Read | Input | mic.ClipEvent
E = TypeVar("E", bound=Event)


class Events:
    def __init__(self) -> None:
        self._subscribers: list[tuple[Any, Callable[[Any], None]]] = []

    def subscribe(self, kind: type[E], handler: Callable[[E], None]) -> None:
        """The handler is called at once, inside `publish`."""
        self._subscribers.append((kind, handler))

    def publish(self, event: Event) -> None:
        for kind, handler in self._subscribers.copy():
            if isinstance(event, kind):
                handler(event)

    async def next(self, kind: object = StatusEvent) -> None:
        arrived = anyio.Event()
        self._subscribers.append(subscriber := (kind, lambda _event: arrived.set()))
        try:
            await arrived.wait()
        finally:
            self._subscribers.remove(subscriber)

    async def until(self, kind: object, condition: Callable[[], object]) -> None:
        while not condition():
            await self.next(kind)

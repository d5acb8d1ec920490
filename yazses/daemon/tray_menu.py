"""What the tray's menu offers: pausing, the microphone, the model and the last dictations."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import anyio
from anyio import to_thread

from yazses.characters import typable
from yazses.config.writer import set_setting
from yazses.desktop.menu import Action, Item
from yazses.desktop.microphone import microphones
from yazses.desktop.sound import Source
from yazses.desktop.sound_choice import choose
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.models.catalogue import AUTO
from yazses.wire import RecordAction

if TYPE_CHECKING:
    from yazses.daemon.main import Daemon

DICTATIONS = 5
LABEL_CHARACTERS = 50
MENU_CLOSES_S = 0.4
"""The window gets the keyboard back only when the menu has closed."""


class TrayMenu:
    def __init__(self, parts: "Daemon") -> None:
        self._parts, self._one_edit = parts, anyio.CapacityLimiter(1)
        self._microphones: list[Source] = []
        self._models: list[str] = []

    async def refresh(self) -> None:
        self._microphones, self._models = await to_thread.run_sync(_choices, abandon_on_cancel=True)

    def items(self) -> list[Item]:
        coordinator, settings = self._parts.coordinator, self._parts.config.settings
        device, chosen = settings.audio.device, None
        with contextlib.suppress(YazsesError):
            chosen = choose(self._microphones, device) if device else None
        sources = [(it.label, it.id, it == chosen) for it in self._microphones]
        sources.insert(0, ("The desktop's choice", "", not device))
        names = [(name, name, name == settings.stt.model) for name in self._models]
        names.insert(0, ("Automatic", AUTO, settings.stt.model == AUTO))
        verb: RecordAction = "resume" if coordinator.is_paused else "pause"
        stop = [Item("stop", "Stop listening", partial(self._record, "stop"))]
        return [
            *(stop if coordinator.holding else []),
            Item(verb, f"{verb.title()} dictation", partial(self._record, verb)),
            self._choice("Microphone", "audio.device", sources),
            self._choice(f"Model: {self._parts.transcriber.model}", "stt.model", names),
            Item("again", "Type again", children=list(islice(self._dictations(), DICTATIONS))),
        ]

    def _choice(self, label: str, setting: str, options: list[tuple[str, str, bool]]) -> Item:
        children = [
            Item(f"{setting} {value}", name, self._telling(self._set, setting, value), is_chosen)
            for name, value, is_chosen in options
        ]
        return Item(setting, label, children=children)

    def _dictations(self) -> Iterator[Item]:
        show_words = self._parts.config.settings.feedback.show_words
        entries = reversed(self._parts.history.entries)
        for number, entry in enumerate((it for it in entries if it.dictation.text), 1):
            label = typable(entry.dictation.text[: LABEL_CHARACTERS + 1])
            if len(label) > LABEL_CHARACTERS:
                label = f"{label[: LABEL_CHARACTERS - 1]}…"
            if entry.is_secret or not show_words:
                label = f"Dictation {number}"
            yield Item(f"again {entry.id}", label, self._telling(self._type, entry.dictation.text))

    def _telling(self, action: Callable[..., Awaitable[None]], *arguments: str) -> Action:
        """A click has nobody to return an error to, so the user is told."""

        async def act() -> None:
            try:
                await action(*arguments)
            except YazsesError as error:
                self._parts.feedback.tell(error.fault, error.detail)

        return act

    async def _record(self, action: RecordAction) -> None:
        self._parts.coordinator.record(action)

    async def _set(self, setting: str, value: str) -> None:
        try:
            await to_thread.run_sync(set_setting, setting, value, limiter=self._one_edit)
        except (YazsesError, OSError) as error:
            raise YazsesError(Fault.NOT_SAVED, str(error)) from error
        await self._parts.reloader.read()

    async def _type(self, text: str) -> None:
        await anyio.sleep(MENU_CLOSES_S)
        await self._parts.delivery.inject(text)


def _choices() -> tuple[list[Source], list[str]]:
    models = [it.name for it in library.listing() if it.installed and it.kind == "speech"]
    with contextlib.suppress(YazsesError):
        return microphones(), models
    return [], models

"""Apply the settings file whenever it changes. After a bad edit, the last good settings stay."""

import contextlib
import logging
import os
from typing import TYPE_CHECKING

import anyio
from anyio import to_thread

from yazses import paths, wire
from yazses.changes import Changes
from yazses.config.reader import VARIABLES, load_settings
from yazses.config.schema import Settings
from yazses.dictation.events import SettingsChanged, StatusEvent
from yazses.faults import Fault, YazsesError
from yazses.wire import Update

if TYPE_CHECKING:
    from yazses.daemon.main import Daemon

log = logging.getLogger(__name__)

LOOK_EVERY_S = 0.5
SETTLE_S = 0.1
"""Some editors empty the file before they write it, so it is read only once it has stood still."""


class Reloader:
    def __init__(self, parts: "Daemon") -> None:
        self._parts, self._changes = parts, Changes()
        self._one_at_a_time = anyio.Lock()
        self._stamp: object = None
        self._warnings: list[str] = []
        self._of_model = parts.config.settings.stt
        """The settings with which a model was last tried."""
        self._model_fault: Fault | None = None

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_devices)
            tasks.start_soon(self._keep_model)
            while True:
                if (stamp := _stamp()) != self._stamp:
                    await anyio.sleep(SETTLE_S)
                    if _stamp() == stamp != self._stamp:
                        with contextlib.suppress(YazsesError):
                            await self.read()
                await anyio.sleep(LOOK_EVERY_S)

    async def reload(self, call: wire.Reload, update: Update) -> wire.Reloaded:
        """Return when all is in force, except that a hold keeps its hotkey until it ends."""
        await self.read()
        config, coordinator = self._parts.config, self._parts.coordinator
        await self._changes.until(
            lambda: (
                (self._of_model == config.settings.stt or not call.wait_for_model)
                and (self._parts.devices.in_force == config.settings or coordinator.busy)
            )
        )
        overridden = [name for variable, name in VARIABLES.items() if variable in os.environ]
        return wire.Reloaded(overridden, self._model_fault and wire.Notice.of(self._model_fault))

    async def read(self) -> None:
        parts, warnings = self._parts, list[str]()
        async with self._one_at_a_time:
            is_first, self._stamp = self._stamp is None, _stamp()
            try:
                new = await to_thread.run_sync(load_settings, warnings.append)
            except YazsesError as error:
                parts.feedback.tell(Fault.SETTINGS_KEPT, error.detail, line=error.line)
                raise YazsesError(Fault.SETTINGS_KEPT) from error
            for warning in [] if is_first else warnings:  # The start has logged them already.
                log.warning("%s", warning)
            parts.feedback.withdraw(Fault.SETTINGS_KEPT)
            if not warnings:
                parts.feedback.withdraw(Fault.SETTING_IGNORED)
            elif not is_first and warnings != self._warnings:
                parts.feedback.tell(Fault.SETTING_IGNORED)
            self._warnings = warnings
            if new != (old := parts.config.settings):
                self._apply(old, new)

    def _apply(self, old: Settings, new: Settings) -> None:
        """Most parts read the settings at each use. The others are told."""
        parts = self._parts
        parts.config.settings = new
        logging.getLogger("yazses").setLevel(new.log.level.upper())
        log.info("the settings have changed")
        if old.audio != new.audio:
            parts.recorder.follow_settings()
            parts.tasks.start_soon(parts.recorder.check)
        if old.history != new.history:
            parts.tasks.start_soon(parts.history.expire)
        parts.events.publish(SettingsChanged())
        self._changes.announce()

    async def _keep_devices(self) -> None:
        parts = self._parts
        while True:
            await self._changes.until(lambda: parts.devices.in_force != parts.config.settings)
            self._changes.announce()  # `reload` does not wait for a hold, so it looks again.
            await parts.events.until(StatusEvent, lambda: not parts.coordinator.busy)
            async with parts.delivery.held_off():
                await parts.devices.follow_settings(parts.config.settings)
            self._changes.announce()
            parts.events.publish(SettingsChanged())

    async def _keep_model(self) -> None:
        parts = self._parts
        while True:
            await self._changes.until(lambda: self._of_model != parts.config.settings.stt)
            stt, self._model_fault = parts.config.settings.stt, None
            try:
                await parts.changeover.follow_settings()
                parts.feedback.withdraw(Fault.MODEL_KEPT)
            except Exception as error:  # Whatever a model's files do, the present one goes on.
                self._model_fault = getattr(error, "fault", Fault.BAD_MODEL)
                parts.feedback.tell(Fault.MODEL_KEPT, str(error))
            self._of_model = stt
            self._changes.announce()


def _stamp() -> tuple[int, ...]:
    try:
        found = paths.config_file().stat()
    except OSError:
        return ()
    return found.st_ino, found.st_ctime_ns, found.st_mtime_ns, found.st_size

"""What each socket method does."""

import os
from typing import TYPE_CHECKING

import anyio
from msgspec.structs import replace

from yazses import __version__, wire
from yazses.daemon.history_methods import HistoryMethods
from yazses.dictation import states as mic
from yazses.wire import Methods, Update

if TYPE_CHECKING:
    from yazses.daemon.main import Daemon

LIVE_EVERY_S = 0.1
MODES = {
    **dict.fromkeys((mic.Trigger.KEY, mic.Trigger.COMMAND), "hold"),
    **dict.fromkeys((mic.Trigger.LATCH, mic.Trigger.TOGGLE), "toggle"),
    mic.Trigger.CONTINUOUS: "continuous",
}


class DictationMethods:
    def __init__(self, parts: "Daemon") -> None:
        self._parts = parts

    def table(self) -> Methods:
        return {
            wire.GetStatus: self.status,
            wire.Follow: self.follow,
            wire.Record: self.record,
            wire.Last: self.last,
            wire.Inject: self.inject,
            wire.Attach: self.attach,
            wire.ChooseModel: self.choose_model,
            wire.Reload: self._parts.reloader.reload,
            **HistoryMethods(self._parts).table(),
        }

    async def status(self, call: wire.GetStatus, update: Update) -> wire.Status:
        return self.current_status()

    async def follow(self, call: wire.Follow, update: Update) -> None:
        shown = None
        while True:
            status = self.current_status()
            if clip := call.live and self._parts.coordinator.open_clip:
                status = replace(status, level=round(clip.level, 3), words=clip.transcript.preview)
            if talk := call.live and self._parts.coordinator.conversation:
                status = replace(status, question=talk.question)
            if status == shown:
                with anyio.move_on_after(LIVE_EVERY_S if clip else None):
                    await self._parts.events.next()
            else:
                await update(shown := status)

    async def record(self, call: wire.Record, update: Update) -> wire.Status:
        self._parts.coordinator.record(call.action)
        return self.current_status()

    async def last(self, call: wire.Last, update: Update) -> wire.Dictation:
        entry = self._parts.history.latest(call.n)
        if call.type:
            await self._parts.delivery.inject(entry.dictation.text)
            entry.dictation.typed = True
            self._parts.history.update(entry)
        return entry.dictation

    async def inject(self, call: wire.Inject, update: Update) -> wire.Done:
        await self._parts.delivery.inject(call.text)
        return wire.Done()

    async def attach(self, call: wire.Attach, update: Update) -> wire.Status:
        await self._parts.devices.attach(call.environment)
        return self.current_status()

    async def choose_model(self, call: wire.ChooseModel, update: Update) -> wire.Status:
        await self._parts.changeover.reconsider(download=call.download)
        return self.current_status()

    def current_status(self) -> wire.Status:
        feedback, latest = self._parts.feedback, self._parts.targeting.latest
        found = latest.terminal.program if latest and latest.terminal else None
        state = self._parts.coordinator.state
        return wire.Status(
            state=self._state(),
            pending=self._parts.pipeline.pending,
            held_enter=bool(self._parts.delivery.interpreter.waiting),
            model=self._parts.transcriber.model,
            pid=os.getpid(),
            hotkey=self._parts.devices.hotkey,
            missing=[wire.Notice.of(fault) for fault in feedback.missing.values()],
            notice=wire.Notice(feedback.notice.code, feedback.message) if feedback.notice else None,
            version=__version__,
            microphone_open=self._parts.recorder.is_open,
            download=self._parts.changeover.download,
            program=wire.Program(found.name, found.kind, found.folder) if found else None,
            delivery=latest.delivery if latest else "",
            paused=self._parts.coordinator.is_paused,
            hotkey_mode=self._parts.config.settings.hotkey.mode,
            mode=MODES[state.trigger] if isinstance(state, mic.Holding) else "",
        )

    def _state(self) -> wire.StateName:
        match self._parts.coordinator.state:
            case mic.Speaking():
                return "speaking"
            case mic.Listening() | mic.Holding(purpose=mic.Purpose.ANSWER):
                return "listening"
            case mic.Holding():
                return "holding"
        if not self._parts.transcriber.engine:
            return "loading"
        return "decoding" if self._parts.pipeline.pending else "idle"

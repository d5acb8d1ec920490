"""What each socket method does."""

import os

import anyio
from msgspec.structs import replace

from yazses import __version__, paths, wire
from yazses.config.schema import Settings
from yazses.core.microphone import terms as mic
from yazses.daemon.agents import AgentMethods
from yazses.daemon.asker import Asker
from yazses.daemon.coordinator import Coordinator
from yazses.daemon.file_tools import FileTools
from yazses.daemon.model_tools import ModelTools
from yazses.jobs.methods import JobMethods
from yazses.jobs.queue import Queue
from yazses.jobs.worker import Worker
from yazses.wire import Methods, Update

LIVE_EVERY_S = 0.1


def all_methods(settings: Settings, parts: Coordinator) -> Methods:
    asker, worker = Asker(settings, parts), Worker(gives_way=True)
    queue, models = Queue(paths.jobs_dir(), worker), ModelTools(settings, worker, parts.tasks)
    queue.restore()
    parts.tasks.start_soon(asker.warm)
    parts.tasks.start_soon(queue.run)
    parts.tasks.start_soon(_put_the_user_first, parts, worker)
    agents = AgentMethods(settings, asker, FileTools(settings, queue, worker, models), models)
    return {
        **DictationMethods(settings, parts).table(),
        **JobMethods(settings.stt, queue).table(),
        **agents.table(),
    }


async def _put_the_user_first(parts: Coordinator, worker: Worker) -> None:
    while True:
        worker.pause(bool(parts.dictations.pending) or not isinstance(parts.state, mic.Idle))
        await parts.feedback.changes.next()


class DictationMethods:
    def __init__(self, settings: Settings, parts: Coordinator) -> None:
        self._settings = settings
        self._parts = parts

    def table(self) -> Methods:
        return {
            wire.GetStatus: self.status,
            wire.Follow: self.follow,
            wire.Record: self.record,
            wire.Last: self.last,
            wire.Inject: self.inject,
            wire.Attach: self.attach,
        }

    async def status(self, call: wire.GetStatus, update: Update) -> wire.Status:
        return self._status()

    async def follow(self, call: wire.Follow, update: Update) -> None:
        shown = None
        while True:
            status = self._status()
            if clip := call.live and self._parts.held_clip:
                status = replace(status, level=round(clip.level, 3), words=clip.words_so_far)
            if status == shown:
                with anyio.move_on_after(LIVE_EVERY_S if clip else None):
                    await self._parts.feedback.changes.next()
            else:
                await update(shown := status)

    async def record(self, call: wire.Record, update: Update) -> wire.Status:
        self._parts.record(call.action)
        return self._status()

    async def last(self, call: wire.Last, update: Update) -> wire.Dictation:
        dictation = self._parts.dictations.latest(call.n)
        if call.type:
            await self._parts.typist.inject(dictation.text)
            dictation.typed = True
        return dictation

    async def inject(self, call: wire.Inject, update: Update) -> wire.Done:
        await self._parts.typist.inject(call.text)
        return wire.Done()

    async def attach(self, call: wire.Attach, update: Update) -> wire.Status:
        await self._parts.desk.attach(call.environment)
        return self._status()

    def _status(self) -> wire.Status:
        feedback = self._parts.feedback
        return wire.Status(
            state=self._state(),
            pending=self._parts.dictations.pending,
            held_enter=bool(self._parts.typist.interpreter.waiting),
            model=self._settings.stt.model,
            pid=os.getpid(),
            hotkey=self._parts.desk.hotkey,
            missing=[wire.Notice.of(fault) for fault in feedback.missing.values()],
            notice=wire.Notice.of(feedback.notice) if feedback.notice else None,
            version=__version__,
            microphone_open=self._parts.capture.is_open,
        )

    def _state(self) -> wire.StateName:
        match self._parts.state:
            case mic.Speaking():
                return "speaking"
            case mic.Listening() | mic.Holding(purpose=mic.Purpose.ANSWER):
                return "listening"
            case mic.Holding():
                return "holding"
        if not self._parts.listener.recognizer:
            return "loading"
        return "decoding" if self._parts.dictations.pending else "idle"

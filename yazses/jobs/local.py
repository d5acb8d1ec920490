"""Serve one call about jobs in this process, for when no daemon runs."""

import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anyio

from yazses import paths
from yazses.config.current import Configuration
from yazses.config.schema import Settings, Stt
from yazses.faults import ungrouped
from yazses.jobs.calls import Transcribe
from yazses.jobs.methods import JobMethods
from yazses.jobs.queue import Queue
from yazses.jobs.worker import Worker
from yazses.wire import Call


def serve(call: Call, stt: Stt, on_update: Callable[[Any], None]) -> object:
    async def update(value: object) -> None:
        on_update(value)

    async def answer(folder: Path) -> object:
        queue = Queue(folder, Worker(gives_way=False))
        methods = JobMethods(Configuration(Settings(stt)), queue).table()
        async with anyio.create_task_group() as tasks:
            if isinstance(call, Transcribe):
                tasks.start_soon(queue.run)
            else:
                queue.restore()  # They are only listed: only a daemon runs kept jobs.
            result = await methods[type(call)](call, update)
            tasks.cancel_scope.cancel()
        return result

    with contextlib.ExitStack() as stack:
        try:
            folder = paths.make_private(paths.jobs_dir())
        except OSError:  # A read-only home costs only the chance to resume.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            return anyio.run(answer, folder)
        except ExceptionGroup as group:
            raise ungrouped(group) from None

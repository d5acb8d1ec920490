"""The MCP tools about models. An agent picks among installed ones, and only for files."""

import logging
import subprocess
import sys
from itertools import count

import anyio
from anyio import to_thread
from anyio.abc import TaskGroup
from msgspec import UnsetType
from msgspec.structs import asdict, replace

from yazses import tools, wire
from yazses.changes import Changes
from yazses.config.current import Configuration
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs.tasks import Load
from yazses.jobs.worker import Worker
from yazses.models import library
from yazses.results import ModelResult, Result
from yazses.wire import Update

log = logging.getLogger(__name__)


class ModelTools:
    def __init__(self, config: Configuration, worker: Worker, tasks: TaskGroup) -> None:
        self._config, self._worker, self._tasks = config, worker, tasks
        self._chosen = ""
        self._downloading: set[str] = set()
        self._changes = Changes()

    def for_files(self, name: str | UnsetType) -> Stt:
        """Return the settings for a call that names this model, or that names none."""
        stt = self._config.settings.stt
        if name := name or self._chosen:
            return replace(stt, model=str(library.installed(name)))
        return stt

    async def list(self) -> Result:
        dictating = library.listed_name(self._config.settings.stt.model)
        listed = [
            ModelResult(
                **asdict(model),
                for_files=model.name == (self._chosen or dictating),
                for_dictation=model.name == dictating,
            )
            for model in await to_thread.run_sync(library.listing)
        ]
        return Result("listed", "A `model` must be an installed speech model.", models=listed)

    async def switch(self, tool: tools.SwitchModel) -> Result:
        await self._worker.ask(Load(self.for_files(tool.model)))
        self._chosen = tool.model
        return Result("switched", "Files, not dictation, use it until the daemon stops.")

    async def download(self, tool: tools.DownloadModel, update: Update) -> Result:
        if tool.model not in self._downloading and not await _is_installed(tool.model):
            self._start(tool.model)
        with anyio.move_on_after(self._config.settings.mcp.wait_seconds):
            for waited_s in count():
                if tool.model not in self._downloading:
                    break
                await update(wire.Progress(waited_s))
                with anyio.move_on_after(1):
                    await self._changes.next()
        if tool.model in self._downloading:
            return Result("running", "The download goes on. Repeat this call to wait for it.")
        if not await _is_installed(tool.model):
            raise YazsesError(Fault.DOWNLOAD_FAILED)
        return Result("downloaded", "The model is installed.")

    def _start(self, name: str) -> None:
        async def fetch() -> None:
            """Download in a child process, as converting a model takes several times its size."""
            command = [sys.executable, "-P", "-m", "yazses", "models", "download", name]
            try:
                await anyio.run_process(command)
            except subprocess.CalledProcessError as error:
                log.warning("%s", error.stderr.decode(errors="replace").strip().split("\n")[-1])
            except OSError as error:
                log.warning("the download did not start: %s", error)
            finally:
                self._downloading.remove(name)
                self._changes.announce()

        if name not in self._downloading:
            self._downloading.add(name)
            self._tasks.start_soon(fetch)


async def _is_installed(name: str) -> bool:
    for model in await to_thread.run_sync(library.listing):
        if model.name == name and model.in_catalogue:
            return model.installed
    raise YazsesError(Fault.NOT_IN_CATALOGUE)

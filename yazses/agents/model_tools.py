"""The MCP tools about models. An agent picks among installed ones, and only for files."""

from itertools import count

import anyio
from anyio import to_thread
from msgspec import UnsetType
from msgspec.structs import asdict, replace

from yazses import tools, wire
from yazses.config.current import Configuration
from yazses.config.schema import Stt
from yazses.dictation.transcriber import Transcriber
from yazses.faults import Fault, YazsesError
from yazses.jobs.choice import model_for_files
from yazses.jobs.tasks import Load
from yazses.jobs.worker import Worker
from yazses.models import library
from yazses.models.downloads import Downloads
from yazses.results import ModelResult, Result
from yazses.wire import Update


class ModelTools:
    def __init__(
        self, config: Configuration, worker: Worker, downloads: Downloads, transcriber: Transcriber
    ) -> None:
        self._config, self._worker = config, worker
        self._downloads, self._transcriber = downloads, transcriber
        self._chosen = ""

    def for_files(self, name: str | UnsetType) -> Stt:
        """Return the settings for a call that names this model, or that names none."""
        stt = self._config.settings.stt
        if name := name or self._chosen:
            return replace(stt, model=str(library.installed(name)))
        return stt

    async def list(self) -> Result:
        dictating = library.listed_name(self._transcriber.model)
        for_files = self._chosen or library.listed_name(model_for_files(self._config.settings.stt))
        listed = [
            ModelResult(
                **asdict(model),
                for_files=model.name == for_files,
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
        if not await _is_installed(tool.model):
            self._downloads.start(tool.model)
        with anyio.move_on_after(self._config.settings.mcp.wait_seconds):
            for waited_s in count():
                if await self._downloads.wait(tool.model, 1 if waited_s else 0):
                    break
                await update(wire.Progress(waited_s))
        if tool.model in self._downloads.running:
            return Result("running", "The download goes on. Repeat this call to wait for it.")
        if not await _is_installed(tool.model):
            raise YazsesError(Fault.DOWNLOAD_FAILED)
        return Result("downloaded", "The model is installed.")


async def _is_installed(name: str) -> bool:
    for model in await to_thread.run_sync(library.listing):
        if model.name == name and model.in_catalogue:
            return model.installed
    raise YazsesError(Fault.NOT_IN_CATALOGUE)

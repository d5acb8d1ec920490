"""The socket methods that agents reach: the voice, and the MCP tools."""

import logging

from yazses import tools, wire
from yazses.agents.asker import Asker
from yazses.agents.file_tools import FileTools
from yazses.agents.model_tools import ModelTools
from yazses.config.current import Configuration
from yazses.faults import Fault, YazsesError
from yazses.results import ANSWERED, Result
from yazses.wire import Methods, Update

log = logging.getLogger(__name__)

WITHOUT_WORDS = {
    "no_answer": "Nobody answered. Go on without the answer, or ask in writing.",
    "declined": "The user declined to answer. Do not ask this aloud again.",
}


class AgentMethods:
    def __init__(
        self, config: Configuration, asker: Asker, files: FileTools, models: ModelTools
    ) -> None:
        self._config, self._asker, self._files, self._models = config, asker, files, models

    def table(self) -> Methods:
        return {
            wire.Say: self.say,
            wire.Ask: self._asker.ask,
            wire.ListTools: self.list_tools,
            wire.CallTool: self.call_tool,
        }

    async def say(self, call: wire.Say, update: Update) -> wire.Done:
        await self._asker.say(call.text)
        return wire.Done()

    async def list_tools(self, call: wire.ListTools, update: Update) -> list[str]:
        return tools.offered(self._config.settings.mcp)

    async def call_tool(self, call: wire.CallTool, update: Update) -> Result:
        tool = tools.parse(call.name, call.arguments)
        log.info("%r calls %s", call.caller, tool.name)
        match tool:
            case tools.AskHuman(question, timeout_s):
                answer = await self._asker.ask(wire.Ask(question, timeout_s), update)
                if answer.outcome != "answered":
                    return Result(answer.outcome, WITHOUT_WORDS[answer.outcome])
                return Result("answered", ANSWERED, "microphone", True, text=answer.text)
            case tools.Transcribing():
                return await self._files.transcribe(tool, call.session, update)
            case tools.JobStatus():
                return await self._files.status(tool, call.session, update)
            case tools.CancelJob():
                return self._files.cancel(tool)
            case tools.AnalyzeMedia():
                return await self._files.analyze(tool)
            case tools.ListModels():
                return await self._models.list()
            case tools.SwitchModel():
                return await self._models.switch(tool)
            case tools.DownloadModel():
                return await self._models.download(tool, update)
        raise YazsesError(Fault.UNKNOWN_TOOL)

"""The rules in force, read again whenever the user has edited a grammar or the vocabulary."""

import anyio
from anyio import to_thread

from yazses.config.rules import fingerprint, load_rules
from yazses.config.schema import Settings
from yazses.core.commands.interpreter import Rules
from yazses.core.faults import Fault
from yazses.daemon.feedback import Feedback


class Rulebook:
    def __init__(self, settings: Settings, feedback: Feedback) -> None:
        self._settings = settings
        self._feedback = feedback
        self._loading = anyio.Lock()
        self._loaded: tuple[object, Rules] | None = None

    async def current(self) -> Rules:
        async with self._loading:
            stamps = fingerprint()
            if not self._loaded or self._loaded[0] != stamps:
                problems: list[str] = []
                rules = await to_thread.run_sync(load_rules, self._settings, problems.append)
                self._loaded = stamps, rules
                if problems:
                    self._feedback.tell(Fault.BAD_WORDS_FILE, " ".join(problems[:10]))
            return self._loaded[1]

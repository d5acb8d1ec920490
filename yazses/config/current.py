"""The daemon's one copy of the settings and of the rules. Both are replaced after an edit."""

from collections.abc import Callable

import anyio
from anyio import to_thread

from yazses.config.rules import fingerprint, load_rules
from yazses.config.schema import Settings
from yazses.faults import Fault
from yazses.text.situation import Rules


class Configuration:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._loading = anyio.Lock()
        self._loaded: tuple[object, Rules] | None = None

    async def rules(self, tell: Callable[[Fault, str], None]) -> Rules:
        """The grammars and the vocabulary. Their problems are told once for each edit."""
        async with self._loading:
            stamps = fingerprint(), self.settings
            if not self._loaded or self._loaded[0] != stamps:
                problems: list[str] = []
                rules = await to_thread.run_sync(load_rules, self.settings, problems.append)
                self._loaded = stamps, rules
                if problems:
                    tell(Fault.BAD_WORDS_FILE, " ".join(problems[:10]))
            return self._loaded[1]

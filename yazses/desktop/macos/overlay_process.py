"""There is no overlay on macOS."""

from yazses.config.schema import Settings
from yazses.desktop.finding import Finding


async def keep_running(*, show_words: bool) -> None:
    pass


def examine(settings: Settings) -> Finding:
    return Finding("ok", "There is none on macOS. `yazses status --follow` shows the state.")

"""The ways to an agent that may not have the focus. Those that look like typing come first."""

import contextlib
import logging

import anyio
from anyio import to_thread

from yazses import system, wire
from yazses.actions import Stroke
from yazses.agents.talk import codex
from yazses.agents.talk.reports import Report
from yazses.dictation.delivery import Delivery
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

FOCUS_SETTLES_S = 0.2
PASTE_SETTLES_S = 0.4
MOST_WINDOWS = 8
GEMINIS_KEYS = {True: Stroke("1"), False: Stroke("escape")}
GEMINIS_TOOLS = ("", "edit")
"""Its hooks cannot answer a prompt. For these tools, its first choice is to allow once."""


class Routes:
    def __init__(self, delivery: Delivery) -> None:
        self._delivery = delivery

    async def reply(self, report: Report, text: str) -> None:
        """opencode shows what its hook brings back as a message. Claude Code shows it as a note."""
        hook = report.hook
        if not report.is_current:
            raise YazsesError(Fault.REPLY_NOT_SENT)
        if hook.control_socket and await codex.send(hook.control_socket, hook.session, text):
            return
        prefers_hook = hook.host == "opencode" and report.is_waited_on
        if not prefers_hook and report.is_untouched and await self._type(report, text):
            return
        if not report.is_waited_on:
            raise YazsesError(Fault.REPLY_NOT_SENT)
        report.end(wire.HookAnswer(reply=text))

    def can_answer(self, report: Report) -> bool:
        hook = report.hook
        by_key = hook.host == "gemini" and hook.tool in GEMINIS_TOOLS and report.is_the_only_prompt
        return report.is_waited_on or (by_key and bool(report.terminal))

    async def answer(self, report: Report, *, allowed: bool) -> None:
        if not report.is_asking or not self.can_answer(report):
            raise YazsesError(Fault.NOT_ANSWERED)
        by_hook = report.is_waited_on
        report.end(wire.HookAnswer(allowed=allowed))
        if not by_hook and not await self._type(report, GEMINIS_KEYS[allowed]):
            raise YazsesError(Fault.NOT_ANSWERED)
        log.info("permission was %s by voice", "given" if allowed else "denied")

    async def _type(self, report: Report, said: str | Stroke) -> bool:
        if not (terminal := report.terminal) or not system.foreground.is_in_front(terminal):
            return False
        if not (pane := await to_thread.run_sync(system.foreground.pane_of, terminal)):
            return await self._type_in_window(terminal, said)
        if isinstance(said, str):
            await to_thread.run_sync(pane.paste, said)
            await anyio.sleep(PASTE_SETTLES_S)
            if not report.is_current or not system.foreground.is_in_front(terminal):
                return False
        await to_thread.run_sync(pane.send, [Stroke("enter") if isinstance(said, str) else said])
        return True

    async def _type_in_window(
        self, terminal: "system.foreground.Terminal", said: str | Stroke
    ) -> bool:
        """If the window lacks the focus, it is given it for as long as the typing takes."""
        if not await self._delivery.focus():
            return False
        if await self._delivery.send(said, terminal.tty.path):
            return True
        focused, windows = await to_thread.run_sync(system.raising.windows_of, terminal.pid)
        async with contextlib.AsyncExitStack() as afterwards:
            if focused:
                afterwards.push_async_callback(to_thread.run_sync, system.raising.activate, focused)
            for window in windows[:MOST_WINDOWS]:
                await to_thread.run_sync(system.raising.activate, window)
                await anyio.sleep(FOCUS_SETTLES_S)
                if await self._delivery.send(said, terminal.tty.path):
                    return True
        return False

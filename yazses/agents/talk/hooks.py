"""The socket method that agents' hooks call."""

import logging
from functools import partial

import anyio
from anyio import to_thread

from yazses import system, wire
from yazses.agents.asker import count_seconds
from yazses.agents.talk.announcer import Announcer
from yazses.agents.talk.reports import Report, Reports
from yazses.config.current import Configuration
from yazses.config.rules import role_of
from yazses.dictation.feedback import Feedback
from yazses.wire import Methods, Update

log = logging.getLogger(__name__)

LONGEST_BLOCK_S = 90
LONGEST_WAIT_S = 540
"""A hook is let go before the ten minutes that `yazses connect` has its host allow."""


class Hooks:
    def __init__(
        self, config: Configuration, feedback: Feedback, reports: Reports, announcer: Announcer
    ) -> None:
        self._config, self._feedback = config, feedback
        self._reports, self._announcer = reports, announcer

    def table(self) -> Methods:
        return {wire.Hook: self.hook}

    async def hook(self, call: wire.Hook, update: Update) -> wire.HookAnswer:
        log.info("%s reports: %s", call.host, call.event)
        with anyio.CancelScope(shield=True):  # A hook gives up on a daemon that is slow.
            report = Report(call, await self._terminal_of(call))
            self._reports.add(report)
            self._announcer.add(report)
        try:
            if self._may_be_answered(report):
                await _wait(report, update)
        finally:
            report.release()
        return report.answer

    async def _terminal_of(self, call: wire.Hook) -> "system.foreground.Terminal | None":
        roles = partial(role_of, grammar=(await self._config.rules(self._feedback.tell)).grammar)
        find = partial(system.foreground.of_agent, call.host, call.pid, call.folder, roles)
        return await to_thread.run_sync(find)

    def _may_be_answered(self, report: Report) -> bool:
        settings = self._config.settings.agents
        if report.hook.event == "permission" and not settings.permission_by_voice:
            return False
        if report.hook.waits == "blocking" and report.has_the_users_eye:
            return False
        return report.is_waited_on and self._announcer.speaks and bool(settings.reply_seconds)


async def _wait(report: Report, update: Update) -> None:
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(count_seconds, update)
        patience_s = LONGEST_BLOCK_S if report.hook.waits == "blocking" else LONGEST_WAIT_S
        with anyio.move_on_after(patience_s):
            await report.changes.until(lambda: not report.is_waited_on)
        tasks.cancel_scope.cancel()

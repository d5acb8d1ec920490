"""What each agent has reported last, and whether the user has been at its terminal since."""

import math

import anyio
from anyio.abc import TaskGroup

from yazses import system, wire
from yazses.changes import Changes
from yazses.desktop.keyboard import Input
from yazses.dictation.delivery import Delivery
from yazses.dictation.events import Events

MOST_SESSIONS = 64
LOOK_EVERY_S = 0.2
FOCUS_TOLD_S = 1
STILL_TYPING_S = 5


class Report:
    def __init__(self, hook: wire.Hook, terminal: "system.foreground.Terminal | None") -> None:
        self.hook, self.terminal = hook, terminal
        self.changes = Changes()
        self.made_at = anyio.current_time()
        self.is_current = True
        """This ends with the agent's next report, or with the user's answer."""
        self.is_waited_on = hook.waits != "no"
        """Whether the hook is still there to take an answer back."""
        self.answer = wire.HookAnswer()
        self.typed_at = -math.inf
        self.is_the_only_prompt = True

    @property
    def is_untouched(self) -> bool:
        """Otherwise what it says may be outdated: its prompt may be gone, or a message begun."""
        return self.is_current and self.typed_at < self.made_at

    @property
    def is_asking(self) -> bool:
        return self.hook.event == "permission" and self.is_untouched

    @property
    def has_the_users_eye(self) -> bool:
        return anyio.current_time() - self.typed_at < STILL_TYPING_S

    def note_key(self, at: float) -> None:
        self.typed_at = at
        if self.hook.event == "permission":
            self.release()

    def release(self) -> None:
        """Let the hook end. A permission prompt that it has held up appears only now."""
        if self.is_waited_on and self.hook.waits == "blocking":
            self.made_at = anyio.current_time()
        self.is_waited_on = False
        self.changes.announce()

    def stop_blocking(self) -> None:
        if self.hook.waits == "blocking":
            self.release()

    def end(self, answer: wire.HookAnswer | None = None) -> None:
        self.is_current, self.answer = False, answer or self.answer
        self.release()


class Reports:
    def __init__(self, events: Events, delivery: Delivery, tasks: TaskGroup) -> None:
        self._delivery, self._tasks = delivery, tasks
        self._latest: dict[tuple[str, str], Report] = {}
        self._key_at = -math.inf
        events.subscribe(Input, self._on_input)

    def add(self, report: Report) -> None:
        """A report replaces the last one of its session, and of its program."""
        key = report.hook.host, report.hook.session
        for other, earlier in list(self._latest.items()):
            ours, theirs = report.terminal, earlier.terminal
            if other == key or (ours and theirs and ours.pid == theirs.pid):
                report.is_the_only_prompt &= not earlier.is_asking
                if report.hook.event != "started":  # The Enter that began a turn is no typing.
                    report.typed_at = earlier.typed_at
                self._latest.pop(other).end()
        if len(self._latest) >= MOST_SESSIONS:
            self._latest.pop(next(iter(self._latest))).end()
        self._latest[key] = report
        if report.terminal:
            self._tasks.start_soon(self._watch, report, report.terminal)

    def asks_permission(self, device: str) -> bool:
        return any(it.is_asking and _device(it) == device for it in self._latest.values())

    async def _watch(self, report: Report, terminal: "system.foreground.Terminal") -> None:
        """Notice the user's keys. Few hosts report that a prompt was dismissed.

        A terminal may also tell its program that it has gained or lost the focus. So the first
        input after the focus has moved is taken for that, unless it comes late or follows a key.
        Where terminals do not tell when they are read, any key or click counts.
        """
        focus, moved_at, seen = await self._delivery.focus(), -math.inf, _watched(terminal)
        key_at = self._key_at
        while report.is_current:
            await anyio.sleep(LOOK_EVERY_S)
            if not terminal.is_alive():
                report.end()
            has_read = terminal.read_times() != seen if seen else self._key_at != key_at
            key_at = self._key_at
            if has_read or report.is_asking:
                before, focus = focus, await self._delivery.focus()
                moved_at = moved_at if focus == before else anyio.current_time()
            if has_read and report.is_current:
                now = anyio.current_time()
                if now - moved_at > FOCUS_TOLD_S or self._key_at > moved_at:
                    report.note_key(now)
                moved_at, seen = -math.inf, _watched(terminal)

    def _on_input(self, happened: Input) -> None:
        if happened is Input.OTHER:
            self._key_at = anyio.current_time()


def _watched(terminal: "system.foreground.Terminal") -> dict[str, float]:
    terminal.watch_for_input()
    return terminal.read_times()


def _device(report: Report) -> str | None:
    return report.terminal.tty.path if report.terminal else None

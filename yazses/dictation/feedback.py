"""Tell the user what is happening: cues, notifications and the status."""

import logging

import anyio
from anyio import to_thread
from anyio.abc import TaskGroup

from yazses import system
from yazses.config.current import Configuration
from yazses.desktop import speaker
from yazses.dictation import cues
from yazses.dictation.events import Events, NoticesChanged, Quoted
from yazses.dictation.states import Cue
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)


class Feedback:
    def __init__(self, config: Configuration, events: Events, tasks: TaskGroup) -> None:
        self._config, self._events, self._tasks = config, events, tasks
        self._one_cue = anyio.CapacityLimiter(1)
        self._one_notification = anyio.CapacityLimiter(1)
        self.missing: dict[str, Fault] = {}
        self.notice: Fault | None = None
        self.message = ""
        """What the user was told of `notice`."""

    def cue(self, cue: Cue) -> None:
        if self._config.settings.feedback.cues:
            self._tasks.start_soon(self._play, cue)

    def tell(self, fault: Fault, detail: str = "", *, line: int = 0) -> None:
        """`line` is the line of the settings file that is wrong."""
        log.warning("%s", YazsesError(fault, detail))
        self.notice = fault
        self.message = f"Line {line} of config.toml is wrong. " * bool(line) + fault.value
        self._events.publish(NoticesChanged())
        self.notify("YazSes", self.message)

    def withdraw(self, fault: Fault) -> None:
        if self.notice is fault:
            self.notice = None
            self._events.publish(NoticesChanged())

    def notify(self, title: str, body: str) -> None:
        """A title other than "YazSes" says whose words the body quotes."""
        if title != "YazSes":
            self._events.publish(Quoted(body))
        if self._config.settings.feedback.notifications:
            self._tasks.start_soon(self._show, title, body)

    def lacks(self, part: str, error: YazsesError) -> None:
        """Report a missing part once, however often it is looked for."""
        if self.missing.get(part) is not error.fault:
            self.missing[part] = error.fault
            self.tell(error.fault, error.detail)

    def has(self, part: str) -> None:
        if fault := self.missing.pop(part, None):
            log.info("the %s is back", part)
            self.notice = None if self.notice is fault else self.notice
            self._events.publish(NoticesChanged())

    async def _play(self, cue: Cue) -> None:
        try:
            await to_thread.run_sync(speaker.play, [cues.sound_of(cue)], limiter=self._one_cue)
        except YazsesError as error:
            log.info("no cue: %s", error)

    async def _show(self, title: str, body: str) -> None:
        notify = system.notifications.notify
        if not await to_thread.run_sync(notify, title, body, limiter=self._one_notification):
            log.debug("no notification server answered")

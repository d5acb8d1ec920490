"""Announce what agents report, one at a time, and never over the user."""

import contextlib
import logging
from collections import deque
from collections.abc import Iterator

import anyio
from msgspec import Struct

from yazses import system
from yazses.actions import LOCK_SCREEN, Read
from yazses.agents import voice
from yazses.agents.budget import Budget
from yazses.agents.speech import Speech
from yazses.agents.talk import wording
from yazses.agents.talk.replies import Confirm, Replies
from yazses.agents.talk.reports import Report
from yazses.changes import Changes
from yazses.config.current import Configuration
from yazses.desktop.sound import Sound
from yazses.dictation.cues import chime
from yazses.dictation.delivery import Delivery
from yazses.dictation.events import Events
from yazses.dictation.feedback import Feedback
from yazses.faults import Fault, YazsesError

log = logging.getLogger(__name__)

RETRY_S = 0.1
PAUSE_S = 4
"""The user has this long to begin a reply before the next announcement starts."""
VOICE_KEPT_S = 3600


class Announcement(Struct, frozen=True):
    report: Report
    request: Read | Confirm | None = None
    """What the user has asked for, if this is not the report's first announcement."""

    @property
    def is_needless(self) -> bool:
        return not self.request and (not self.report.is_untouched or self.report.has_the_users_eye)


class Announcer:
    def __init__(
        self,
        config: Configuration,
        events: Events,
        feedback: Feedback,
        speech: Speech,
        delivery: Delivery,
        replies: Replies,
    ) -> None:
        self._config, self._feedback, self._speech = config, feedback, speech
        self._delivery, self._replies = delivery, replies
        self._queue: deque[Announcement] = deque()
        self._changes = Changes()
        self._budget = Budget(0)
        self._latest: Report | None = None
        events.subscribe(Read, self._on_request)
        replies.on_request = self._on_request

    @property
    def speaks(self) -> bool:
        return self._config.settings.agents.announce == "speech" and voice.is_installed()

    def add(self, report: Report) -> None:
        self._queue = deque(each for each in self._queue if not each.is_needless)
        self._queue.append(Announcement(report))
        self._changes.announce()

    async def run(self) -> None:
        while True:
            with anyio.move_on_after(VOICE_KEPT_S):
                await self._changes.until(lambda: self._queue)
            self._speech.player.is_wanted = bool(self._queue) and self.speaks
            if not self._queue:
                self._speech.rest()
                continue
            report = (announcement := self._queue.popleft()).report
            try:
                await self._make(announcement)
            except YazsesError as error:
                self._feedback.tell(error.fault, error.detail)
            except Exception:  # No message of an agent's may take down the daemon.
                log.exception("an announcement failed")
            if not self._replies.is_expected_for(report):
                report.stop_blocking()

    def _on_request(self, request: Read | Confirm) -> None:
        if self._latest:
            self._queue.appendleft(Announcement(self._latest, request))
            self._changes.announce()

    async def _make(self, announcement: Announcement) -> None:
        report, request = announcement.report, announcement.request
        script = wording.script(report.hook, whole=bool(request and request.whole))
        if report.hook.event == "started":
            await self._label(script.label if self.speaks else "")  # So it is ready in time.
            return
        if not request and self._config.settings.agents.announce == "off":
            self._latest, self._delivery.can_read = report, True
            return
        label = await self._label(script.label if request or self.speaks else "")
        while not announcement.is_needless:
            is_locked = await self._delivery.focus() == LOCK_SCREEN
            if not request and self._queue and self._queue[0].request:  # The user comes first.
                self._queue.insert(1, announcement)
                return
            if request or self._replies.quiet_for_s >= PAUSE_S:
                with _ignoring(Fault.BUSY):
                    await self._play(announcement, [] if is_locked else label, script)
                    return
            await anyio.sleep(RETRY_S)

    async def _label(self, label: str) -> list[Sound]:
        """Without a label, an announcement is only a chime."""
        try:
            return await self._speech.player.prepare(label) if label else []
        except YazsesError as error:
            if self._feedback.notice is not error.fault:
                self._feedback.tell(error.fault, error.detail)
            return []

    async def _play(
        self, announcement: Announcement, label: list[Sound], script: wording.Script
    ) -> None:
        report, request = announcement.report, announcement.request
        asks, settings = report.hook.event == "permission", self._config.settings.agents
        listens, began_at, text = settings.conversation and not asks, anyio.current_time(), ""
        if label:
            how = wording.HOW_TO_CONFIRM if isinstance(request, Confirm) else wording.HOW_TO_ANSWER
            text = f"{script.text} {how}" if self._replies.can_answer(report) else script.text
        with self._speech.conversation(question=False) as talk:
            self._replies.close(unless_for=report)
            self._latest, self._delivery.can_read = report, True
            if not request and not self._is_within_limit():
                return
            with _ignoring(Fault.INTERRUPTED):
                first = [chime(asks=asks), *label]
                await self._speech.speak(talk, first, text, then_listens=listens)
            if label:
                was_heard = script.is_complete and not talk.outcome
                self._replies.expect(report, began_at, request, was_heard=was_heard)
            if not listens or talk.outcome or not self._replies.is_expected_for(report):
                return
            wait_s = settings.reply_seconds
            answer = await self._speech.listen(talk, wait_s, hands_free=True, may_finish=True)
            self._replies.close()
        if answer.text:
            await self._replies.take_hands_free(report, answer.text, began_at)

    def _is_within_limit(self) -> bool:
        self._budget.per_hour = self._config.settings.agents.announcements_per_hour
        try:
            self._budget.reserve(now := system.process.uptime_s())
        except YazsesError:
            if self._feedback.notice is not Fault.TOO_MANY_ANNOUNCEMENTS:
                self._feedback.tell(Fault.TOO_MANY_ANNOUNCEMENTS)
            return False
        self._budget.commit(now)
        return True


@contextlib.contextmanager
def _ignoring(harmless: Fault) -> Iterator[None]:
    try:
        yield
    except YazsesError as error:
        if error.fault is not harmless:
            raise

"""Speak to the user, and listen for what they say back."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import anyio

from yazses import wire
from yazses.agents.playback import VoicePlayer
from yazses.audio.phrasing import frames
from yazses.desktop.sound import Sound
from yazses.dictation import states as mic
from yazses.dictation.clip import Clip
from yazses.dictation.conversation import Conversation
from yazses.dictation.coordinator import Coordinator
from yazses.dictation.transcriber import Transcriber
from yazses.faults import Fault, YazsesError

ANSWER_ENDS_AFTER = frames(1.2)
ECHO_S = 0.15
"""The microphone opens this much later, so that speaker delay and room echo have passed."""
SLOWEST_SPEECH_S_PER_CHARACTER = 0.5
FAULTS = {
    mic.Outcome.INTERRUPTED: Fault.INTERRUPTED,
    mic.Outcome.DEVICE_LOST: Fault.NO_MICROPHONE,
}


class Speech:
    def __init__(
        self, coordinator: Coordinator, transcriber: Transcriber, player: VoicePlayer
    ) -> None:
        self._coordinator, self._transcriber, self.player = coordinator, transcriber, player

    def rest(self) -> None:
        """The voice is larger than all the rest of the daemon, so it goes when nothing needs it."""
        if not self._coordinator.conversation:
            self.player.unload_if_unwanted()

    @contextlib.contextmanager
    def conversation(self, *, question: bool) -> Iterator[Conversation]:
        talk = self._coordinator.begin_conversation(question=question)
        try:
            yield talk
        finally:
            self._coordinator.end_conversation()

    async def speak(
        self,
        talk: Conversation,
        first: Sequence[Sound],
        text: str,
        on_sound: Callable[[], None] = lambda: None,
        *,
        then_listens: bool = False,
    ) -> None:
        with anyio.move_on_after(30 + len(text) * SLOWEST_SPEECH_S_PER_CHARACTER) as stuck:
            await self.player.speak(first, text, talk.stop_speaking, on_sound)
            await anyio.sleep(ECHO_S if then_listens else 0)
        if talk.outcome:
            raise YazsesError(Fault.INTERRUPTED)
        if stuck.cancelled_caught:
            raise YazsesError(Fault.NO_SPEAKER)

    async def listen(
        self, talk: Conversation, timeout_s: float, *, hands_free: bool, may_finish: bool = False
    ) -> wire.Answer:
        """With `may_finish`, an answer that has begun in time goes on past the timeout."""
        self._coordinator.listen(hands_free=hands_free)
        text = ""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_time, talk, timeout_s, may_finish)
            for index in count():
                await talk.changes.until(lambda: talk.outcome or talk.clips[index:])  # noqa: B023
                if not talk.clips[index:]:
                    break
                tasks.start_soon(self._end_at_silence, talk.clips[index])
                text = await self._transcriber.words(talk.clips[index])
            tasks.cancel_scope.cancel()
        if talk.outcome in FAULTS and not text:
            raise YazsesError(FAULTS[talk.outcome])
        if talk.outcome is mic.Outcome.DECLINED:
            return wire.Answer("declined")
        return wire.Answer("answered", text) if text else wire.Answer("no_answer")

    async def _keep_time(self, talk: Conversation, timeout_s: float, may_finish: bool) -> None:
        """Someone who holds the key may go past the timeout, but not past `LONGEST_ANSWER_S`."""
        await anyio.sleep(timeout_s)
        if not (may_finish and any(clip.transcript.preview for clip in talk.clips)):
            self._coordinator.handle(mic.WaitedEnough(even_if_held=False))
        await anyio.sleep(wire.LONGEST_ANSWER_S - timeout_s)
        self._coordinator.handle(mic.WaitedEnough(even_if_held=True))

    async def _end_at_silence(self, clip: Clip) -> None:
        """End the answer at a silence, but only after some words: a cough is not an answer."""
        await clip.changes.until(
            lambda: clip.transcript.preview and clip.quiet >= ANSWER_ENDS_AFTER
        )
        self._coordinator.handle(mic.FellSilent(clip.number))

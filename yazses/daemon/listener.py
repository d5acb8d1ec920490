"""The resident model, and the queue of clips that wait for it."""

import anyio
from anyio import to_thread
from msgspec.structs import replace

from yazses.config.schema import Stt
from yazses.core.faults import YazsesError
from yazses.core.microphone.terms import Fate, Purpose
from yazses.daemon.clip import Clip
from yazses.daemon.feedback import Feedback
from yazses.daemon.heap import settle
from yazses.daemon.recognition import Recognition
from yazses.daemon.rulebook import Rulebook
from yazses.speech import models
from yazses.speech.loading import load_recognizer
from yazses.speech.recognizer import Recognizer
from yazses.speech.stream import Transcript


class Listener:
    def __init__(self, settings: Stt, rulebook: Rulebook, feedback: Feedback) -> None:
        self._settings = settings
        self._rulebook = rulebook
        self._feedback = feedback
        self._turn = anyio.Lock()
        self.recognizer: Recognizer | None = None
        self._reviser: Recognizer | None = None

    async def load(self) -> None:
        await self._rulebook.current()
        if self._settings.reviser:
            self._reviser = await to_thread.run_sync(self._load_reviser, abandon_on_cancel=True)
        self.recognizer = await to_thread.run_sync(
            load_recognizer, self._settings, abandon_on_cancel=True
        )
        settle()
        self._feedback.changes.announce()

    def _load_reviser(self) -> Recognizer:
        models.ensure(self._settings.reviser, "stt.reviser")
        try:
            return load_recognizer(replace(self._settings, model=self._settings.reviser))
        except YazsesError as error:  # Or the user would look for the fault in `stt.model`.
            raise YazsesError(error.fault, f"stt.reviser: {error.detail}") from error

    async def words(self, clip: Clip) -> str:
        """What was said in `clip`, once it has ended. A clip may begin before the model is in."""
        async with self._turn:
            while not self.recognizer:
                await self._feedback.changes.next()
            rules = await self._rulebook.current()
            likely = "" if clip.purpose is Purpose.ANSWER else rules.grammar.likely
            transcript = Transcript(self._settings.language, rules.vocabulary, likely)
            await Recognition(
                clip, transcript, self.recognizer, self._reviser, self._feedback
            ).run()
        return "" if clip.fate is Fate.DROP else transcript.text

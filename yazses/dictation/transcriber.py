"""Hold the loaded engine, and decode clips with it one at a time."""

from functools import partial

import anyio
from anyio import to_thread
from msgspec.structs import replace

from yazses import system
from yazses.config.current import Configuration
from yazses.config.schema import Stt
from yazses.dictation.clip import Clip
from yazses.dictation.events import EngineLoaded, Events
from yazses.dictation.feedback import Feedback
from yazses.dictation.states import Purpose
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.recognition.engine import Engine
from yazses.recognition.loading import load_engine
from yazses.recognition.loop import PhraseLoop


class Transcriber:
    def __init__(self, config: Configuration, events: Events, feedback: Feedback) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._one_clip = anyio.Lock()
        self.engine: Engine | None = None
        self._reviser: Engine | None = None

    async def load(self) -> None:
        await self._config.rules(self._feedback.tell)
        if (stt := self._config.settings.stt).reviser:
            self._reviser = await to_thread.run_sync(_load_reviser, stt, abandon_on_cancel=True)
        self.engine = await to_thread.run_sync(load_engine, stt, abandon_on_cancel=True)
        system.memory.settle()
        self._events.publish(EngineLoaded())

    async def words(self, clip: Clip) -> str:
        """Return what was said in `clip` once it has ended, waiting for the model if need be."""
        async with self._one_clip:
            while not (engine := self.engine):
                await self._events.next(EngineLoaded)
            rules, transcript = await self._config.rules(self._feedback.tell), clip.transcript
            transcript.context = replace(
                transcript.context,
                likely_text="" if clip.purpose is Purpose.ANSWER else rules.grammar.likely,
                suggest_terms=rules.vocabulary.suggest,
            )
            on_loss = partial(self._feedback.tell, Fault.DECODE_FAILED)
            await PhraseLoop(clip, transcript, engine, reviser=self._reviser, on_loss=on_loss).run()
        return "" if clip.discarded else transcript.text


def _load_reviser(stt: Stt) -> Engine:
    library.ensure(stt.reviser, "stt.reviser")
    try:
        return load_engine(replace(stt, model=stt.reviser))
    except YazsesError as error:  # Name the setting, or the user would suspect `stt.model`.
        raise YazsesError(error.fault, f"stt.reviser: {error.detail}") from error

"""Hold the loaded engine, and decode clips with it one at a time."""

import logging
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
from yazses.dictation.repositories import Repositories
from yazses.dictation.states import Purpose
from yazses.faults import Fault, YazsesError
from yazses.models import library
from yazses.models.catalogue import AUTO, BEST, STARTER
from yazses.recognition.choice import Choice, choose
from yazses.recognition.engine import Engine
from yazses.recognition.loading import load_engine
from yazses.recognition.loop import PhraseLoop

log = logging.getLogger(__name__)

_on_a_thread = partial(to_thread.run_sync, abandon_on_cancel=True)


class Transcriber:
    def __init__(
        self, config: Configuration, events: Events, feedback: Feedback, repositories: Repositories
    ) -> None:
        self._config, self._events, self._feedback = config, events, feedback
        self._repositories = repositories
        self._one_clip = anyio.Lock()
        self.model = config.settings.stt.model
        self.engine: Engine | None = None
        self._reviser: Engine | None = None
        self._loaded_with: Stt | None = None

    async def choose(self) -> Choice:
        return await _on_a_thread(choose, self._config.settings.stt)

    async def is_up_to_date(self) -> bool:
        """Each clip names its own language, so any that the engine knows needs no new one."""
        stt, loaded = self._config.settings.stt, self._loaded_with
        if not (loaded and self.engine) or stt.language not in (
            "auto",
            *self.engine.traits.languages,
        ):
            return False
        return replace(stt, model=(await self.choose()).model, language=loaded.language) == loaded

    async def load(self) -> None:
        """Load the chosen model. A clip that is under way ends with the engine that it has."""
        await self._config.rules(self._feedback.tell)
        stt, choice = self._config.settings.stt, await self.choose()
        log.info("the model is %s. %s", choice.model, choice.reason)
        try:
            await self._load(replace(stt, model=choice.model))
        except YazsesError as error:
            if (stt.model, choice.model) != (AUTO, BEST):
                raise
            self._feedback.tell(Fault.PARAKEET_BROKEN, error.detail)
            await self._load(replace(stt, model=STARTER))
        system.memory.settle()
        self._events.publish(EngineLoaded())

    async def words(self, clip: Clip) -> str:
        """Return what was said in `clip` once it has ended, waiting for the model if need be."""
        with self._repositories.following(clip) as clip.names:
            async with self._one_clip:
                await self._decode(clip)
        return "" if clip.discarded else clip.transcript.text

    async def _decode(self, clip: Clip) -> None:
        while not (engine := self.engine):
            await self._events.next(EngineLoaded)
        tell, transcript = self._feedback.tell, clip.transcript
        rules = await self._config.rules(tell)
        transcript.context = replace(
            transcript.context,
            likely_text="" if clip.purpose is Purpose.ANSWER else rules.grammar.likely,
            suggest_terms=lambda text: clip.names().suggest(text, rules.vocabulary),
        )

        def on_loss(fault: Fault) -> None:
            clip.has_failed = True
            tell(fault)

        try:
            await PhraseLoop(clip, transcript, engine, reviser=self._reviser, on_loss=on_loss).run()
        except Exception:
            clip.has_failed = True
            raise

    async def _load(self, stt: Stt) -> None:
        # A reviser is meant to improve on a small Whisper model, and would make Parakeet worse.
        revises = stt.reviser and stt.model != BEST
        reviser = await _on_a_thread(_load_reviser, stt) if revises else None
        engine = await _on_a_thread(load_engine, stt)
        self.model, self.engine, self._reviser = stt.model, engine, reviser
        self._loaded_with = stt


def _load_reviser(stt: Stt) -> Engine:
    library.ensure(stt.reviser, "stt.reviser")
    try:
        return load_engine(replace(stt, model=stt.reviser))
    except YazsesError as error:  # Name the setting, or the user would suspect `stt.model`.
        raise YazsesError(error.fault, f"stt.reviser: {error.detail}") from error

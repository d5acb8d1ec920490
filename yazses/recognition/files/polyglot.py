"""The engine for files: the chosen one, with Whisper beside it for the languages that it lacks."""

from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from yazses.audio.recording import Speech
from yazses.faults import Fault, YazsesError
from yazses.recognition.engine import Cancel, Context, Engine, Identifier, Progress, Result
from yazses.recognition.files.hearing import Hearing


class Polyglot:
    def __init__(self, engine: Engine, load_helper: Callable[[], Engine | None]) -> None:
        """The helper is loaded only if `engine` cannot identify languages."""
        self.main, self.traits = engine, engine.traits
        self._load_helper = load_helper

    @cached_property
    def identifier(self) -> Identifier | None:
        engine = self.main if isinstance(self.main, Identifier) else self._load_helper()
        return engine if isinstance(engine, Identifier) else None

    def for_language(self, language: str) -> Engine:
        if language == "auto" or language in self.main.traits.languages:
            return self.main
        if self.identifier and language in self.identifier.traits.languages:
            return self.identifier
        raise YazsesError(Fault.UNKNOWN_LANGUAGE)

    def open(self, context: Context) -> "PolyglotSession":
        self.for_language(context.language)
        return PolyglotSession(self, context)


class PolyglotSession(Struct):
    engines: Polyglot
    context: Context

    def wants_update(self, progress: Progress) -> bool:
        return False

    def update(self, speech: Speech, cancel: Cancel) -> str:
        return self.finish(speech, cancel).text

    def finish(self, speech: Speech, cancel: Cancel) -> Result:
        return Hearing(self.engines, self.context, speech, cancel).result()

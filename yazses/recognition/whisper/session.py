"""Whisper as an engine: when a phrase is drafted, and how much of it is decoded again.

The open phrase is drafted every second, and whenever the speaker pauses. A draft takes the start of
the phrase from the one before, so its cost does not grow, and one that covers all the speech is the
result. Such drafts drift from what an exact decode would give, so now and then one starts afresh.
"""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from yazses.audio.phrasing import TRAIL, Phrase, frames
from yazses.audio.recording import Speech
from yazses.audio.samples import FRAME, Samples
from yazses.characters import has_words
from yazses.faults import Fault, YazsesError
from yazses.recognition.engine import Cancel, Cancelled, Context, Progress, Result, Traits
from yazses.recognition.whisper.decoder import Decoder, Hypothesis
from yazses.recognition.whisper.prompts import options_for


class Pace(Struct, frozen=True):
    draft_every: int
    exact_after_growing: float
    """A draft starts afresh when this share of the phrase is new since the last exact one."""


BRISK, SPARING = Pace(frames(1.0), 0.2), Pace(frames(1.25), 0.5)
STRAINED = 0.45
"""Above this load, the pace is sparing."""
REDONE = frames(1.5)
"""Decode the last 1.5 s again: later audio improves earlier words."""
LONG, SURE = frames(10), -0.3
"""Skip the exact drafts of a long phrase with this log probability: they would delay the result."""
UNSURE = -0.4
"""Below this log probability, drift costs so many words that an exact decode is awaited."""
THINKING = frames(0.4)
"""After a pause this long with the key still down, there is time for an exact draft."""
LONGEST_PHRASE_S = 26
"""With its lead and some silence, a phrase has to fit the model's window of 30 s."""


class Whisper:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self.traits = Traits(decoder.languages, LONGEST_PHRASE_S)

    def open(self, context: Context) -> "WhisperSession":
        if context.language not in ("auto", *self.traits.languages):
            raise YazsesError(Fault.UNKNOWN_LANGUAGE)
        return WhisperSession(self.decoder, context)

    def identify(self, samples: Samples) -> Mapping[str, float]:
        return self.decoder.identify(samples)


class WhisperSession:
    def __init__(self, decoder: Decoder, context: Context) -> None:
        self._decoder, self._context = decoder, context
        self._drafted: Phrase | None = None
        self._draft: Hypothesis | None = None
        self._exact_to = 0
        self._next_is_exact = False

    def wants_update(self, progress: Progress) -> bool:
        phrase, quiet = progress.phrase, progress.quiet_frames
        pace = SPARING if progress.load > STRAINED else BRISK
        undrafted = phrase.end - (self._drafted.end if self._drafted else phrase.start)
        if quiet >= TRAIL and undrafted:
            self._next_is_exact = False
            return True
        if progress.released:
            self._next_is_exact = self._needs_exact_decode(phrase)
            return self._next_is_exact
        if TRAIL <= quiet < THINKING:
            return False
        self._next_is_exact = self._has_drifted(phrase, pace)
        return self._next_is_exact or undrafted >= pace.draft_every

    def update(self, speech: Speech, cancel: Cancel) -> str:
        draft = self._decode(speech, cancel, exact=self._next_is_exact)
        return draft.text if is_speech(speech.phrase, draft) else ""

    def finish(self, speech: Speech, cancel: Cancel) -> Result:
        phrase, final = speech.phrase, self._draft
        if not final or phrase != self._drafted:
            final = self._decode(speech, cancel, exact=False, last=not final)
        if self._needs_exact_decode(phrase):
            final = self._decode(speech, cancel, exact=True)
        spoken, is_exact = is_speech(phrase, final), self._exact_to == phrase.end
        return Result(final.text, spoken, final.language, final.pieces, is_exact)

    def _inexact(self, phrase: Phrase) -> int:
        return phrase.end - max(phrase.start, self._exact_to)

    def _has_drifted(self, phrase: Phrase, pace: Pace) -> bool:
        length = len(phrase.scores)
        if length >= LONG and self._draft and self._draft.log_probability >= SURE:
            return False
        return self._inexact(phrase) >= max(pace.draft_every, pace.exact_after_growing * length)

    def _needs_exact_decode(self, phrase: Phrase) -> bool:
        is_unsure = self._draft is not None and self._draft.log_probability < UNSURE
        return is_unsure and self._inexact(phrase) >= BRISK.draft_every

    def _decode(
        self, speech: Speech, cancel: Cancel, *, exact: bool, last: bool = False
    ) -> Hypothesis:
        options = replace(options_for(self._context, speech), last=last)
        if (earlier := self._draft) and self._drafted:
            shared = min(len(self._drafted.heard()), len(options.voice))
            settled = 0 if exact else max(0, shared - REDONE) * FRAME
            options = replace(options, draft=earlier.text, memory=earlier.memory, settled=settled)
        try:
            draft = self._decoder.decode(speech.samples, options, cancel)
        except Cancelled:
            raise
        except Exception:  # Try again at the next draft's time, and without this cache.
            self._draft, self._drafted, self._exact_to = None, speech.phrase, speech.phrase.end
            raise
        self._draft, self._drafted = draft, speech.phrase
        # A decode of the full window takes nothing from memory, and leaves none.
        if not (options.memory and options.settled and draft.memory):
            self._exact_to = speech.phrase.end
        return draft


def is_speech(phrase: Phrase, hypothesis: Hypothesis) -> bool:
    """The voice detector passes sneezes, and Whisper hears words in noise, but both seldom err."""
    if not has_words(hypothesis.text):
        return False
    if phrase.is_clearly_speech:
        return True  # A poor text beats a lost one.
    doubt = hypothesis.no_speech - hypothesis.log_probability
    return doubt < 3 * max(phrase.scores, default=0) - 0.95  # A surer detector allows more doubt.

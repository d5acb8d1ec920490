"""A stream of audio on its way to text, be it a microphone's or a file's."""

import numpy as np

from yazses.core.evidence import Reading, is_speech, may_be_speech
from yazses.core.phrasing import VOICED, Phrase, Phraser, frames
from yazses.core.seams import mended
from yazses.core.text import as_unfinished, typable
from yazses.core.vocabulary import Vocabulary
from yazses.speech.audio import FRAME, Audio
from yazses.speech.recognizer import Hint, Interrupt, Recognizer
from yazses.speech.seam import Seam
from yazses.speech.vad import VoiceDetector

CONTEXT_CHARACTERS = 200
BRIEF = frames(1.2)
BRIEF_UTTERANCES = {
    "en": "Yes. No. Okay. Zero. One. Two. Three. Four. Five. Six. Seven. Eight. Nine.",
}
"""A word said alone has no sentence to tell "five" from "bye". These are what people answer."""


class PhraseStream(Phraser):
    """A phraser that keeps the audio of the phrases not yet taken, and no more."""

    def __init__(self) -> None:
        super().__init__()
        self.samples = 0
        self._detector = VoiceDetector()
        self._buffer = bytearray()
        self._first_frame = 0

    def add(self, audio: Audio) -> None:
        needed = self.closed[0].start if self.closed else self.start
        del self._buffer[: (needed - self._first_frame) * FRAME * audio.itemsize]
        self._first_frame = needed
        self._buffer += audio.tobytes()
        self.samples += len(audio)
        for score in self._detector.score(audio):
            self.hear(score)

    def audio(self, phrase: Phrase) -> Audio:
        size = FRAME * np.float32().itemsize
        start, end = ((frame - self._first_frame) * size for frame in (phrase.start, phrase.end))
        whole = np.frombuffer(self._buffer[start:end], np.float32)
        return whole.reshape(-1, FRAME)[phrase.heard()].ravel()


class Transcript:
    """The text of a stream's phrases so far."""

    def __init__(
        self, language: str, vocabulary: Vocabulary | None = None, likely: str = ""
    ) -> None:
        self.language = language
        self._vocabulary = vocabulary or Vocabulary()
        self._likely = likely
        self.phrases: list[str] = []
        self._across: dict[int, str] = {}
        self._joined: list[str] = []
        self._text = ""
        self.before = ""
        """What prompts the next phrase. A revision leaves it be, as that phrase is under way."""

    @property
    def text(self) -> str:
        if self._joined != self.phrases:
            self._joined, self._text = self.phrases.copy(), ""
            for index, words in enumerate(self.phrases):
                self._text = mended(self._text, words, self._across.get(index, ""))
        return self._text

    def hint(self, phrase: Phrase) -> Hint:
        alone = not self.before and sum(score >= VOICED for score in phrase.scores) <= BRIEF
        likely = (
            f"{self._likely} {BRIEF_UTTERANCES.get(self.language, '')}".strip() if alone else ""
        )
        return Hint(
            before=as_unfinished(self.before[-CONTEXT_CHARACTERS:]),
            language=self.language,
            likely=likely,
            suggest=self._vocabulary.suggest,
            voice=[phrase.scores[frame] for frame in phrase.heard()],
        )

    def accept(self, phrase: Phrase, reading: Reading, across: str = "") -> str:
        """Append the reading if it is of speech, and return its words. `across` is its seam's."""
        if not is_speech(phrase.scores, reading):
            return ""
        words = typable(reading.text).strip()
        self._across[len(self.phrases)] = across
        self.phrases.append(words)
        self.before = mended(self.before[-CONTEXT_CHARACTERS:], words, across)
        self.language = reading.language or self.language
        return words

    def revise(self, index: int, reading: Reading) -> None:
        """Take a better reading of a phrase, unless it has skipped or invented a stretch."""
        words, first = typable(reading.text).strip(), self.phrases[index]
        if abs(len(words) - len(first)) <= len(first) / 5:
            self.phrases[index] = words


def transcribe(audio: Audio, recognizer: Recognizer, transcript: Transcript) -> list[str]:
    """Decode a short recording into `transcript`, as a dictation; return its phrases."""
    stream = PhraseStream()
    stream.add(audio)
    stream.cut()
    seam = None
    for phrase in stream.closed:
        if may_be_speech(phrase.scores):
            heard = stream.audio(phrase)
            reading = recognizer.read(heard, transcript.hint(phrase), Interrupt())
            across = seam.read(recognizer, heard, Interrupt()) if seam else ""
            if words := transcript.accept(phrase, reading, across):
                seam = Seam.after(heard, words, transcript.language)
    return transcript.phrases

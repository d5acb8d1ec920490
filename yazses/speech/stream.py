"""A stream of audio on its way to text, be it a microphone's or a file's."""

import numpy as np

from yazses.core.evidence import Reading, is_speech, may_be_speech
from yazses.core.phrasing import PAUSE_THAT_CUTS, VOICED, Pauses, Phrase, Phraser, frames
from yazses.core.text import join_phrases, typable
from yazses.core.vocabulary import Vocabulary
from yazses.speech.audio import FRAME, Audio
from yazses.speech.recognizer import Hint, Interrupt, Recognizer
from yazses.speech.vad import VoiceDetector

CONTEXT_CHARACTERS = 200
BRIEF = frames(1.2)
BRIEF_UTTERANCES = {
    "en": "Yes. No. Okay. Zero. One. Two. Three. Four. Five. Six. Seven. Eight. Nine.",
}
"""A word said alone has no sentence to tell "five" from "bye". These are what people answer."""


class PhraseStream(Phraser):
    """A phraser that keeps the audio of the phrases not yet taken, and no more."""

    def __init__(self, pauses: Pauses = PAUSE_THAT_CUTS) -> None:
        super().__init__(pauses)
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
        return np.frombuffer(self._buffer[start:end], np.float32)


class Transcript:
    """The text of a stream's phrases so far."""

    def __init__(
        self, language: str, vocabulary: Vocabulary | None = None, likely: str = ""
    ) -> None:
        self.language = language
        self._vocabulary = vocabulary or Vocabulary()
        self._likely = likely
        self.text = ""

    def hint(self, phrase: Phrase, draft: str = "") -> Hint:
        alone = not self.text and sum(score >= VOICED for score in phrase.scores) <= BRIEF
        likely = (
            f"{self._likely} {BRIEF_UTTERANCES.get(self.language, '')}".strip() if alone else ""
        )
        return Hint(
            self.text[-CONTEXT_CHARACTERS:], draft, self.language, likely, self._vocabulary.suggest
        )

    def accept(self, phrase: Phrase, reading: Reading) -> str:
        """Append the reading if it is of speech; return the words that it added."""
        if not is_speech(phrase.scores, reading):
            return ""
        words = typable(reading.text).strip()
        self.text = join_phrases(self.text, words)
        self.language = reading.language or self.language
        return words


def transcribe(audio: Audio, recognizer: Recognizer, transcript: Transcript) -> list[str]:
    """Decode a short recording into `transcript`, as a dictation; return its phrases."""
    stream = PhraseStream()
    stream.add(audio)
    stream.cut()
    phrases = []
    for phrase in stream.closed:
        if may_be_speech(phrase.scores):
            reading = recognizer.read(stream.audio(phrase), transcript.hint(phrase), Interrupt())
            phrases.append(transcript.accept(phrase, reading))
    return [words for words in phrases if words]

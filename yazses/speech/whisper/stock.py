"""The GPU recogniser: faster-whisper as it comes. There, the full window costs little."""

from pathlib import Path

from faster_whisper import WhisperModel
from msgspec.structs import replace

from yazses.core.evidence import Reading
from yazses.core.transcript.words import Word
from yazses.speech.audio import Audio
from yazses.speech.recognizer import EXPECTED_ODDS, Hint, Interrupt


class StockWhisper:
    def __init__(self, folder: Path, device: str) -> None:
        self._model = WhisperModel(str(folder), device, compute_type="auto", local_files_only=True)

    def read(self, audio: Audio, hint: Hint, interrupt: Interrupt) -> Reading:
        if hint.language == "auto":
            hint = replace(hint, language=self._detect(audio, hint.expected))
        plain = self._read(audio, hint, terms=[])
        if terms := hint.suggest(plain.text):
            again = self._read(audio, hint, terms)
            return replace(plain, text=again.text, pieces=again.pieces)
        return plain

    def _detect(self, audio: Audio, expected: str) -> str:
        if not self._model.model.is_multilingual:
            return "en"
        chances: dict[str, float] = dict(self._model.detect_language(audio)[2])
        chances[expected] = chances.get(expected, 0) * EXPECTED_ODDS
        return max(chances, key=chances.__getitem__)

    def _read(self, audio: Audio, hint: Hint, terms: list[str]) -> Reading:
        lazy, info = self._model.transcribe(
            audio,
            language=hint.language,
            initial_prompt=hint.before or None,
            hotwords=", ".join(terms) or None,
            without_timestamps=True,
            word_timestamps=hint.timed,
            no_speech_threshold=None,  # core/evidence.py decides that for every recogniser.
        )
        segments = list(lazy)
        if not segments:
            return Reading("", language=info.language)
        text = "".join(segment.text for segment in segments).strip()
        words = (word for segment in segments for word in segment.words or ())
        pieces = [Word(float(word.start), float(word.end), word.word) for word in words]
        first = segments[0]
        return Reading(text, first.avg_logprob, first.no_speech_prob, info.language, pieces)

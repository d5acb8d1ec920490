"""The GPU recogniser: faster-whisper as it comes. There, the full window costs little."""

from pathlib import Path

from faster_whisper import WhisperModel
from msgspec.structs import replace

from yazses.core.evidence import Reading
from yazses.speech.audio import Audio
from yazses.speech.recognizer import Hint, Interrupt


class StockWhisper:
    def __init__(self, folder: Path, device: str) -> None:
        self._model = WhisperModel(str(folder), device, compute_type="auto", local_files_only=True)

    def read(self, audio: Audio, hint: Hint, interrupt: Interrupt) -> Reading:
        plain = self._read(audio, hint, terms=[])
        if terms := hint.suggest(plain.text):
            return replace(plain, text=self._read(audio, hint, terms).text)
        return plain

    def _read(self, audio: Audio, hint: Hint, terms: list[str]) -> Reading:
        lazy, info = self._model.transcribe(
            audio,
            language=None if hint.language == "auto" else hint.language,
            initial_prompt=hint.before or None,
            hotwords=", ".join(terms) or None,
            without_timestamps=True,
            no_speech_threshold=None,  # core/evidence.py decides that for every recogniser.
        )
        segments = list(lazy)
        if not segments:
            return Reading("", language=info.language)
        text = "".join(segment.text for segment in segments).strip()
        return Reading(text, segments[0].avg_logprob, segments[0].no_speech_prob, info.language)

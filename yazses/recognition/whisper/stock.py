"""The decoder for CUDA: faster-whisper as it comes. There, the full window costs little."""

import math
from pathlib import Path

from faster_whisper import WhisperModel
from msgspec.structs import replace

from yazses.audio.samples import Samples
from yazses.recognition.engine import Cancel, Piece, likeliest
from yazses.recognition.whisper.decoder import Hypothesis, Options


class StockWhisper:
    def __init__(self, folder: Path, device: str) -> None:
        (folder / "tokenizer.json").stat()  # Without it, faster-whisper would fetch one, unchecked.
        self._model = WhisperModel(str(folder), device, compute_type="auto", local_files_only=True)
        self.languages = self._model.supported_languages

    def decode(self, audio: Samples, options: Options, cancel: Cancel) -> Hypothesis:
        if options.language == "auto":
            language = likeliest(self.identify(audio), options.expected_language)
            goes_on = options.expected_language in ("", language)  # Or Whisper would translate.
            previous = options.previous_text * goes_on
            options = replace(options, language=language, previous_text=previous)
        plain = self._transcribe(audio, options, terms=[])
        if terms := options.terms_like(plain.text):
            again = self._transcribe(audio, options, terms)
            return replace(plain, text=again.text, pieces=again.pieces)
        return plain

    def identify(self, audio: Samples) -> dict[str, float]:
        if not self._model.model.is_multilingual:
            return {"en": 1.0}
        return dict(self._model.detect_language(audio)[2])

    def _transcribe(self, audio: Samples, options: Options, terms: list[str]) -> Hypothesis:
        lazy, info = self._model.transcribe(
            audio,
            language=options.language,
            initial_prompt=options.previous_text or None,
            hotwords=", ".join(terms) or None,
            without_timestamps=True,
            word_timestamps=options.timed,
            no_speech_threshold=None,  # The session decides that, as it does on the CPU.
        )
        # Take only the first segment. Asked for more, the library goes on and invents words.
        if not (segment := next(iter(lazy), None)):
            return Hypothesis("", language=info.language)
        pieces = [
            Piece(float(at.start), float(at.end), at.word, math.log(at.probability + 1e-9))
            for at in segment.words or ()
        ]
        text = segment.text.strip()
        return Hypothesis(text, segment.avg_logprob, segment.no_speech_prob, info.language, pieces)

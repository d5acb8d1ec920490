"""Whisper's tokens: to and from text, and the prompt that starts a decode."""

from pathlib import Path
from typing import get_args

import tokenizers
from faster_whisper.tokenizer import Tokenizer

from yazses.config.schema import Language


class Lexicon:
    def __init__(self, folder: Path) -> None:
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.marks = Tokenizer(vocabulary, multilingual=False)
        # English-only models list the language tokens too, but have one ordinary token fewer.
        multilingual = self.marks.eot > 50256
        known = {code: vocabulary.token_to_id(f"<|{code}|>") for code in get_args(Language)}
        self.languages: dict[str, int] = {
            code: token for code, token in known.items() if token and multilingual
        }

    def encode(self, text: str) -> list[int]:
        """Return ordinary tokens only, as text that spells a special token must not become one."""
        tokens = self.marks.encode(f" {text}") if text else []
        return [token for token in tokens if token < self.marks.eot]

    def decode(self, tokens: list[int]) -> str:
        return str(self.marks.decode(tokens)).replace("\ufffd", "")

    def pieces(self, tokens: list[int]) -> list[list[int]]:
        """The shortest runs of tokens that are whole characters."""
        pieces: list[list[int]] = []
        for token in tokens:
            if pieces and len(pieces[-1]) < 4 and self.marks.decode(pieces[-1]).endswith("\ufffd"):
                pieces[-1].append(token)
            else:
                pieces.append([token])
        return pieces

    def prompt(self, context: list[int], language: str) -> list[int]:
        task = [self.languages[language], self.marks.transcribe] if self.languages else []
        earlier = [self.marks.sot_prev, *context] if context else []
        return [*earlier, self.marks.sot, *task, self.marks.no_timestamps]

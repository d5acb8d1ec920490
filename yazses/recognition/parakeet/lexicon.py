"""Parakeet's tokens: to and from text, and those that a language may use."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex
from tokenizers import Tokenizer

from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.parakeet.graphs import BLANK

SPACE = "▁"
SCRIPTS = {"bg": "Cyrillic", "el": "Greek", "ru": "Cyrillic", "uk": "Cyrillic"}
"""Every other language of the model is written in Latin letters."""


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._model = (tokenizer := Tokenizer.from_file(str(folder / "tokenizer.json"))).model
        self._pieces = [str(tokenizer.id_to_token(id)).replace(SPACE, " ") for id in range(BLANK)]
        self._masks = {
            script: self._without(rf"<|[^\P{{L}}\p{{Latin}}\p{{{script}}}]")
            for script in {"Latin", *SCRIPTS.values()}
        }
        self._masks["any"] = self._without("<")

    def mask(self, language: str) -> Tensor:
        """Rule out foreign scripts. Latin letters stay, as names in any language have them."""
        return self._masks["any" if language == "auto" else SCRIPTS.get(language, "Latin")]

    def encode(self, text: str) -> tuple[int, ...]:
        words = (self._model.tokenize(SPACE + word) for word in text.split())
        return tuple(token.id for word in words for token in word)

    def decode(self, tokens: Iterable[int]) -> str:
        """A word's first token has the space before it."""
        return "".join(self._pieces[token] for token in tokens)

    def _without(self, pattern: str) -> Tensor:
        banned = [*map(bool, map(regex.compile(pattern).search, self._pieces)), False]
        return np.where(banned, -1e4, 0).astype(np.float32)

"""The text of a recording's phrases so far."""

from msgspec.structs import replace

from yazses.audio.phrasing import Phrase
from yazses.characters import typable
from yazses.recognition.engine import Context, Result
from yazses.recognition.seams.joining import join_phrases, mended

CONTEXT_CHARACTERS = 200


class Transcript:
    def __init__(self, context: Context) -> None:
        self.context = context
        """This is the next phrase's context. A revision comes too late to change it."""
        self.phrases: list[str] = []
        self.text = ""
        """The finished phrases, joined. A revision or the next seam may still change it."""
        self.preview = ""
        """This is `text`, followed by the latest draft."""
        self._across_seams: list[str] = []

    def show(self, draft: str) -> None:
        self.preview = join_phrases(self.text, typable(draft), self.context.suggest_terms)

    def accept(self, phrase: Phrase, result: Result, across_seam: str) -> str:
        """Append the result if it is speech, and return its words."""
        if not result.is_speech:
            return ""
        self.phrases.append(words := typable(result.text).strip())
        self._across_seams.append(across_seam)
        self.text = self.preview = self._mended(self.text, words, across_seam)
        previous = self._mended(self.context.previous_text, words, across_seam)[
            -CONTEXT_CHARACTERS:
        ]
        language = result.language or self.context.language
        self.context = replace(self.context, previous_text=previous, language=language)
        return words

    def revise(self, index: int, text: str) -> None:
        """Take a better text for a phrase, unless it has skipped or invented a stretch."""
        words, first = typable(text).strip(), self.phrases[index]
        if abs(len(words) - len(first)) <= len(first) / 5:
            self.phrases[index], self.text = words, ""
            for each, across_seam in zip(self.phrases, self._across_seams, strict=True):
                self.text = self._mended(self.text, each, across_seam)

    def _mended(self, before: str, after: str, across: str) -> str:
        return mended(before, after, across, self.context.suggest_terms)

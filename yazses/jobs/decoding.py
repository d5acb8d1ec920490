"""Take one feed through the phrase loop, writing each finished phrase to the checkpoint."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import chain

from yazses.audio.phrasing import FRAME_S, Phrase
from yazses.audio.recording import Recording
from yazses.audio.samples import Samples
from yazses.audio.vad import ForgetfulDetector
from yazses.characters import typable
from yazses.jobs.checkpoint import Checkpoint, Piece
from yazses.jobs.tasks import Recipe
from yazses.jobs.transcript.words import in_recording, text_of, timed
from yazses.recognition.engine import Context, Identifier, Result
from yazses.recognition.files.polyglot import Polyglot
from yazses.recognition.loop import PhraseLoop
from yazses.recognition.transcript import CONTEXT_CHARACTERS, Transcript
from yazses.text.vocabulary import Vocabulary


class FeedTranscript(Transcript):
    """The next phrase's context comes from the checkpoint alone, so a resumed job has the same."""

    def __init__(
        self, checkpoint: Checkpoint, feed: int, recipe: Recipe, vocabulary: Vocabulary
    ) -> None:
        self._checkpoint, self._feed = checkpoint, feed
        self._recipe, self._vocabulary = recipe, vocabulary
        pieces = [piece for piece in checkpoint.pieces if piece.feed == feed]
        self.done = max((piece.end for piece in pieces), default=0)
        """An earlier run has decoded the feed up to this frame."""
        super().__init__(self._after(next((it for it in reversed(pieces) if it.words), None)))

    def accept(self, phrase: Phrase, result: Result, across_seam: str) -> str:
        text = self._vocabulary.corrected(typable(result.text).strip() if result.is_speech else "")
        words = timed(text, result.pieces, phrase)
        unheard = [in_recording(*span, phrase) for span in result.unheard]
        piece = Piece(phrase.end, result.language, words, self._feed, unheard)
        self._checkpoint.append(piece)
        self.context = self._after(piece) if words else self.context
        return ""  # A phrase that is in the checkpoint is never revised.

    def _after(self, piece: Piece | None) -> Context:
        return Context(
            language=self._recipe.stt.language,
            expected_language=(piece.language if piece else "") or self._recipe.expected,
            previous_text=text_of(piece.words)[-CONTEXT_CHARACTERS:] if piece else "",
            suggest_terms=self._vocabulary.suggest,
            timed=True,
        )


def decode(
    blocks: Iterable[Samples], transcript: FeedTranscript, engine: Polyglot
) -> Iterator[float]:
    """Yield the seconds done. A resumed job cuts phrases from the start again, which is cheap."""
    # The keener detector lets more noise in, and Whisper, with no second model, gives that words.
    detector = None if isinstance(engine.main, Identifier) else ForgetfulDetector()
    recording, done = Recording(detector=detector), transcript.done

    async def run() -> None:
        """Seams are not decoded, as that would add about a third to the work."""
        await PhraseLoop(recording, transcript, engine, hear_seams=False).run()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        for block in chain(blocks, [None]):
            recording.end() if block is None else recording.add(block)
            closed = recording.closed
            while closed and closed[0].end <= done:
                closed.popleft()
            if closed and closed[0].start < done:  # An earlier version cut its phrases elsewhere.
                closed[0] = Phrase(done, closed[0].end, closed[0].scores[done - closed[0].start :])
            runner.run(run())
            yield max(done, recording.start) * FRAME_S

"""Several possible continuations of a text, held side by side in one cache of the decoder."""

from collections.abc import Sequence

from yazses.recognition.onnx.graph import Tensor
from yazses.recognition.whisper.network import Decoding

Path = tuple[int, ...]
"""A path is a sequence of tokens, starting with the prompt's first."""


class Tree:
    def __init__(self, decoding: Decoding, trunk: Path) -> None:
        """`decoding` may have read the start of `trunk`, and nothing else."""
        self._decoding = decoding
        read = len(decoding.state.looks)
        self._places = {trunk[:read]: list(range(read))}
        """Where a path's tokens are in the cache."""
        self.logits: dict[Path, Tensor] = {}
        """These are the logits of the token that follows each path."""

    def grow(self, paths: Sequence[Path]) -> None:
        """Feed the new tokens of all `paths` in one pass, and store their logits."""
        start = len(self._decoding.state.looks)
        tokens: list[int] = []
        sees: list[list[int]] = []
        wanted = [path for path in dict.fromkeys(paths) if path not in self._places]
        for path in wanted:
            known = next(n for n in range(len(path), -1, -1) if path[:n] in self._places)
            for length in range(known, len(path)):
                sees.append([*self._places[path[:length]], start + len(tokens)])
                tokens.append(path[length])
                self._places[path[: length + 1]] = sees[-1]
        ends = [self._places[path][-1] - start for path in wanted]
        self.logits.update(zip(wanted, self._decoding.feed(tokens, ends, sees), strict=True))

    def prune(self, live: Sequence[Path]) -> None:
        """Take back the latest tokens, while they lead neither to a `live` path nor from one."""
        for last in reversed(list(self._places)):
            if any(path[: len(last)] == last[: len(path)] for path in live):
                return
            del self._places[last]
            self.logits.pop(last, None)
            self._decoding.forget(1)

    def keep(self, path: Path) -> None:
        """Leave the decoder as if it had read only `path`."""
        self._decoding.state = self._decoding.state.only(self._places[path])

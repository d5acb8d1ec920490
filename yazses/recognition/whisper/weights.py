"""Read the tensors of a CTranslate2 `model.bin`, so that one stored model serves both decoders."""

import mmap
import struct
from pathlib import Path

import numpy as np

from yazses import system
from yazses.recognition.onnx.graph import Tensor

FORMAT_VERSION = 6
DTYPES = ("float32", "int8", "int16", "int32", "float16", "uint16")
"""The index is CTranslate2's type id. The last stands for bfloat16, which NumPy lacks."""
LOOKED_UP = ("decoder/embeddings/", "decoder/position_encodings/")


class Weights:
    """Tensors by name, mapped from the file rather than copied."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._file = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        version, spec, _revision = self._number("I"), self._string(), self._number("I")
        if (version, spec) != (FORMAT_VERSION, "WhisperSpec"):
            raise ValueError(f"not a Whisper model in format {FORMAT_VERSION}: {spec} {version}")
        self._tensors = {self._string(): self._tensor() for _ in range(self._number("I"))}
        for _ in range(self._number("I")):
            alias, name = self._string(), self._string()
            self._tensors[alias] = self._tensors[name]
            if f"{name}_scale" in self._tensors:
                self._tensors[f"{alias}_scale"] = self._tensors[f"{name}_scale"]

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def integer(self, name: str) -> int:
        return int(self._tensors[name])

    def layers(self, stack: str) -> list[str]:
        """The names of the layers of `encoder` or `decoder`, in order."""
        count = len({name.split("/")[1] for name in self._tensors if f"{stack}/layer_" in name})
        return [f"{stack}/layer_{index}" for index in range(count - 1)]  # One is `layer_norm`.

    def floats(self, name: str, rows: list[int] | slice = slice(None)) -> Tensor:
        """A tensor, or some of its rows, as float32."""
        tensor = self._tensors[name][rows]
        if tensor.dtype == np.uint16:
            return (tensor.astype(np.uint32) << 16).view(np.float32)
        tensor = tensor.astype(np.float32)
        if (scale := self._tensors.get(f"{name}_scale")) is not None:
            tensor /= scale[rows].reshape(-1, *[1] * (tensor.ndim - 1)) if scale.ndim else scale
        return tensor

    def int8(self, name: str) -> tuple[Tensor, Tensor]:
        """A matrix as int8, and what one step of each row is worth."""
        if self._tensors[name].dtype == np.int8:
            return self._tensors[name], 1 / self._tensors[f"{name}_scale"]
        matrix = self.floats(name)
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127
        return np.rint(matrix / steps[:, None]).astype(np.int8), steps

    def release_pages(self) -> None:
        """Copy what decoding still reads, and stop counting the rest of the file as resident.

        To read a mapped page of a file that has since been cut short would kill the process.
        """
        for name, tensor in self._tensors.items():
            if name.startswith(LOOKED_UP) or not tensor.ndim:
                self._tensors[name] = tensor.copy()
        system.memory.release_pages(self._file)

    def _number(self, code: str) -> int:
        return int(struct.unpack(code, self._file.read(struct.calcsize(code)))[0])

    def _string(self) -> str:
        return self._file.read(self._number("H")).rstrip(b"\0").decode()

    def _tensor(self) -> Tensor:
        shape = [self._number("I") for _ in range(self._number("B"))]
        dtype, size = np.dtype(DTYPES[self._number("B")]), self._number("I")
        tensor = np.frombuffer(self._file, dtype, size // dtype.itemsize, self._file.tell())
        self._file.seek(size, 1)
        return tensor.reshape(shape)

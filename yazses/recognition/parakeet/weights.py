"""Parakeet's weights: converting the makers' file to a quarter of its size, and reading that.

The converted file holds no graph, so a later version can run the same weights in another way.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from yazses.models.catalogue import PARAKEET
from yazses.recognition.onnx.graph import Tensor

LAYERS, HEADS, HEAD_SIZE, WIDTH = 24, 8, 128, 1024
REACH = 384
"""Attention knows distances of up to this many frames, which is 30 s."""
NORMS = ("feed_forward1", "self_att", "conv", "feed_forward2", "out")

Named = Iterator[tuple[str, Tensor]]
Read = Callable[[str], Tensor]


class Weights:
    def __init__(self, folder: Path) -> None:
        self.file = (folder / PARAKEET.weights).resolve()  # ONNX Runtime refuses a link.
        self._tensors = safe_open(self.file, "np")
        with self.file.open("rb") as file:  # The library does not tell where a tensor lies.
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def floats(self, name: str) -> Tensor:
        return np.asarray(self._tensors.get_tensor(name), np.float32)

    def place(self, name: str) -> tuple[str, int, list[int]]:
        """Return a tensor's file, offset and shape."""
        entry = self._header[name]
        return self.file.name, self._start + entry["data_offsets"][0], entry["shape"]


def convert(source: Path, target: Path) -> None:
    def read(name: str) -> Tensor:
        # Opened each time, or all 2.5 GB would stay mapped and count as this process's memory.
        return np.asarray(safe_open(source / "model.safetensors", "np").get_tensor(name))

    parts = [_around_the_layers(read), *(_layer(read, number) for number in range(LAYERS))]
    tensors = {name: np.ascontiguousarray(tensor) for part in parts for name, tensor in part}
    save_file(tensors, target / PARAKEET.weights)
    shutil.copy(source / "tokenizer.json", target)


def _around_the_layers(read: Read) -> Named:
    for number, place in enumerate((0, 2, 3, 5, 6)):
        for part in ("weight", "bias"):
            yield f"front.{number}.{part}", read(f"encoder.subsampling.layers.{place}.{part}")
    yield "front.out.weight", read("encoder.subsampling.linear.weight")
    yield "front.out.bias", read("encoder.subsampling.linear.bias")
    yield "embedding", read("decoder.embedding.weight").astype(np.float16)
    for number in range(2):
        for side in ("ih", "hh"):
            parts = (read(f"decoder.lstm.{part}_{side}_l{number}") for part in ("weight", "bias"))
            yield from _int8(f"lstm.{number}.{side}", *parts)
    for name, original in (
        ("encoder.out", "encoder_projector"),
        ("predictor.out", "decoder.decoder_projector"),
        ("joint", "joint.head"),
    ):
        yield from _int8(name, read(f"{original}.weight"), read(f"{original}.bias"))


def _layer(read: Read, number: int) -> Named:
    def get(name: str) -> Tensor:
        return read(f"encoder.layers.{number}.{name}")

    for norm in NORMS:
        for part in ("weight", "bias"):
            yield f"{number}.norm_{norm}.{part}", get(f"norm_{norm}.{part}")
    for block in ("feed_forward1", "feed_forward2"):
        yield from _int8(f"{number}.{block}.in", get(f"{block}.linear1.weight"))
        # A conformer adds only half of each feed-forward block.
        yield from _int8(f"{number}.{block}.out", get(f"{block}.linear2.weight") / 2)

    projections = np.concatenate([get(f"self_attn.{each}_proj.weight") for each in "qkv"])
    yield from _int8(f"{number}.attention.in", projections)
    yield from _int8(f"{number}.attention.out", get("self_attn.o_proj.weight"))
    yield f"{number}.attention.content_bias", get("self_attn.bias_u")
    yield f"{number}.attention.distance_bias", get("self_attn.bias_v")
    angles = np.arange(-REACH, REACH + 1)[:, None] * 10000.0 ** (-np.arange(0, WIDTH, 2) / WIDTH)
    waves = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, WIDTH).astype(np.float32)
    keys = (waves @ get("self_attn.relative_k_proj.weight").T).reshape(-1, HEADS, HEAD_SIZE)
    yield f"{number}.attention.distances", keys.transpose(1, 2, 0).astype(np.float16)

    yield from _int8(f"{number}.conv.in", get("conv.pointwise_conv1.weight")[..., 0])
    yield from _int8(f"{number}.conv.out", get("conv.pointwise_conv2.weight")[..., 0])
    # The batch normalisation is folded into the convolution before it.
    gain = get("conv.norm.weight") / np.sqrt(get("conv.norm.running_var") + 1e-5)
    yield f"{number}.conv.kernel", get("conv.depthwise_conv.weight")[:, 0].T * gain
    yield f"{number}.conv.bias", get("conv.norm.bias") - get("conv.norm.running_mean") * gain


def _int8(name: str, weight: Tensor, bias: Tensor | None = None) -> Named:
    steps = np.abs(weight).max(axis=1) / 127 + 1e-12
    yield f"{name}.weight", np.round(weight / steps[:, None]).astype(np.int8).T
    yield f"{name}.steps", steps
    if bias is not None:
        yield f"{name}.bias", bias

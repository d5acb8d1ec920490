"""Write our stored weights in whisper.cpp's format, as float16, so that it runs the same model."""

import json
import struct

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from yazses.recognition.whisper.weights import Weights

MAGIC = 0x67676D6C
ORDINARY_TOKENS = 50257


def write(folder, path):
    weights = Weights(folder / "model.bin")
    tokens = json.loads((folder / "vocabulary.json").read_bytes())
    width, mels, _ = weights.floats("encoder/conv1/weight").shape
    heads = weights.integer("encoder/num_heads")
    shape = [len(tokens)]
    for stack, positions in (("encoder", 1500), ("decoder", 448)):
        shape += [positions, width, heads, len(weights.layers(stack))]
    filters = FeatureExtractor(mels).mel_filters.astype(np.float32)
    with path.open("wb") as file:
        file.write(integers(MAGIC, *shape, mels, 1, *filters.shape) + filters.tobytes())
        file.write(integers(ORDINARY_TOKENS))
        for token in map(token_bytes, tokens[:ORDINARY_TOKENS]):
            file.write(integers(len(token)) + token)
        for name, tensor in tensors(weights):
            half = name.endswith("weight") and tensor.ndim > 1
            file.write(integers(tensor.ndim, len(name), half, *tensor.shape[::-1]) + name.encode())
            file.write(tensor.astype(np.float16 if half else np.float32).tobytes())
    return path


def integers(*numbers):
    return struct.pack(f"{len(numbers)}i", *numbers)


def token_bytes(token):
    """The tokenizer spells the bytes that do not print as the characters from U+0100 on."""
    unprintable = [*range(33), *range(127, 161), 173]
    return bytes(code if code < 256 else unprintable[code - 256] for code in map(ord, token))


def tensors(weights):
    def norm(theirs, ours):
        yield f"{theirs}.weight", weights.floats(f"{ours}/gamma")
        yield f"{theirs}.bias", weights.floats(f"{ours}/beta")

    def fused(prefix, parts, ours):
        for kind in ("weight", "bias"):
            split = np.split(weights.floats(f"{ours}/{kind}"), len(parts))
            for part, tensor in zip(parts, split, strict=True):
                if (part, kind) != ("key", "bias"):
                    yield f"{prefix}.{part}.{kind}", tensor

    for conv in ("conv1", "conv2"):
        yield f"encoder.{conv}.weight", weights.floats(f"encoder/{conv}/weight")
        yield f"encoder.{conv}.bias", weights.floats(f"encoder/{conv}/bias")[:, None]
    yield "decoder.token_embedding.weight", weights.floats("decoder/embeddings/weight")
    for stack, last_norm in (("encoder", "ln_post"), ("decoder", "ln")):
        encodings = weights.floats(f"{stack}/position_encodings/encodings")
        yield f"{stack}.positional_embedding", encodings
        yield from norm(f"{stack}.{last_norm}", f"{stack}/layer_norm")
        for index, layer in enumerate(weights.layers(stack)):
            block = f"{stack}.blocks.{index}"
            blocks = [
                ("attn", "self_attention", [["query", "key", "value"], ["out"]]),
                ("mlp", "ffn", [["0"], ["2"]]),
                ("cross_attn", "attention", [["query"], ["key", "value"], ["out"]]),
            ]
            for theirs, ours, linears in blocks[: 2 + (stack == "decoder")]:
                yield from norm(f"{block}.{theirs}_ln", f"{layer}/{ours}/layer_norm")
                for number, parts in enumerate(linears):
                    yield from fused(f"{block}.{theirs}", parts, f"{layer}/{ours}/linear_{number}")

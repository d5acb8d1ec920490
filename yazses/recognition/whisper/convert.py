"""Turn a Whisper model in Transformers format into CTranslate2's, without torch or pickle."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, NDArray[Any]]

TIMESTAMP_STEP_S = 0.02


def convert(source: Path, target: Path) -> None:
    """Write an int8 copy of the model in `source` into the existing folder `target`."""
    shape = json.loads((source / "config.json").read_bytes())
    generation_file = source / "generation_config.json"
    generation = json.loads(generation_file.read_bytes()) if generation_file.exists() else shape
    try:
        shards = [load_file(shard) for shard in sorted(source.glob("model*.safetensors"))]
    except SafetensorError as error:
        raise ValueError(str(error)) from error
    weights = {name.removeprefix("model."): each[name] for each in shards for name in each}

    layers, heads = shape["decoder_layers"], shape["decoder_attention_heads"]
    spec = WhisperSpec(shape["encoder_layers"], shape["encoder_attention_heads"], layers, heads)
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or [
        (layer, head) for layer in range(layers // 2, layers) for head in range(heads)
    ]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        if (source / name).exists():
            shutil.copyfile(source / name, target / name)


def _fill_encoder(spec: Any, weights: Weights) -> None:
    _linear(spec.conv1, weights, "encoder.conv1")
    _linear(spec.conv2, weights, "encoder.conv2")
    spec.position_encodings.encodings = weights["encoder.embed_positions.weight"]
    _norm(spec.layer_norm, weights, "encoder.layer_norm")
    for index, layer in enumerate(spec.layer):
        _fill_layer(layer, weights, f"encoder.layers.{index}")


def _fill_decoder(spec: Any, weights: Weights) -> None:
    spec.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.projection.weight = weights.get("proj_out.weight", spec.embeddings.weight)
    spec.position_encodings.encodings = weights["decoder.embed_positions.weight"]
    _norm(spec.layer_norm, weights, "decoder.layer_norm")
    for index, layer in enumerate(spec.layer):
        _fill_layer(layer, weights, f"decoder.layers.{index}")
        cross = f"decoder.layers.{index}.encoder_attn"
        query, key_and_value, out = layer.attention.linear
        _linear(query, weights, f"{cross}.q_proj")
        _linear(key_and_value, weights, f"{cross}.k_proj", f"{cross}.v_proj")
        _linear(out, weights, f"{cross}.out_proj")
        _norm(layer.attention.layer_norm, weights, f"{cross}_layer_norm")


def _fill_layer(spec: Any, weights: Weights, name: str) -> None:
    fused, out = spec.self_attention.linear
    _linear(fused, weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
    _linear(out, weights, f"{name}.self_attn.out_proj")
    _norm(spec.self_attention.layer_norm, weights, f"{name}.self_attn_layer_norm")
    _linear(spec.ffn.linear_0, weights, f"{name}.fc1")
    _linear(spec.ffn.linear_1, weights, f"{name}.fc2")
    _norm(spec.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    """Fuse the named projections into one. Whisper's key projection has no bias: it gets zeros."""
    matrices = [weights[f"{name}.weight"] for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    """Tokens by id. Older tokenizers leave out the timestamps, which come last."""
    ids = Tokenizer.from_file(str(tokenizer_file)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step * TIMESTAMP_STEP_S:.2f}|>" for step in range(size - len(tokens))]

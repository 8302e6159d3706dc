"""Writes a BERT or RoBERTa encoder as the files of a CTranslate2 model with 8-bit weights."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
lazy from ctranslate2 import specs

from ...arrays import Floats
from ...manifests import Files, read_directory


def dequantize_weights(tensors: Mapping[str, np.ndarray]) -> dict[str, Floats]:
    """Return float32 weights. An 8-bit tensor has the scale of each row in `<name>.scale`."""
    return {
        name: tensor.astype(np.float32) * tensors.get(f"{name}.scale", 1)
        for name, tensor in tensors.items()
        if not name.endswith(".scale")
    }


def merge_update(
    pretrained: Mapping[str, Floats], update: Mapping[str, Floats]
) -> dict[str, Floats]:
    """Return the `pretrained` weights with the low-rank factors and other weights of `update`."""
    merged = {**pretrained, **{name: w for name, w in update.items() if name in pretrained}}
    for name, down in update.items():
        if name.endswith(".lora_a.weight"):
            layer = name.removesuffix(".lora_a.weight")
            merged[f"{layer}.weight"] = (
                merged[f"{layer}.weight"] + update[f"{layer}.lora_b.weight"] @ down
            )
    return merged


def convert_encoder(weights: Mapping[str, Floats], architecture: Mapping[str, Any]) -> Files:
    """Convert `weights`, which have the names that transformers gives them."""
    encoder = specs.TransformerEncoderSpec(
        architecture["layer_count"],
        architecture["head_count"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
        head_dim=architecture["head_width"],
    )
    encoder.scale_embeddings = False
    words, token_types = encoder.embeddings
    words.weight = weights["embeddings.word_embeddings.weight"]
    token_types.weight = weights["embeddings.token_type_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[architecture["first_position"] :]

    def set_linear(spec: Any, *names: str) -> None:
        spec.weight = np.vstack([np.ascontiguousarray(weights[f"{name}.weight"]) for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def set_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))

    set_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{index}"
        projections = (f"{prefix}.attention.self.{part}" for part in ("query", "key", "value"))
        set_linear(layer.self_attention.linear[0], *projections)
        set_linear(layer.self_attention.linear[1], f"{prefix}.attention.output.dense")
        set_norm(layer.self_attention.layer_norm, f"{prefix}.attention.output")
        set_linear(layer.ffn.linear_0, f"{prefix}.intermediate.dense")
        set_linear(layer.ffn.linear_1, f"{prefix}.output.dense")
        set_norm(layer.ffn.layer_norm, f"{prefix}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    # The runtime wants a vocabulary, although it only ever gets ids.
    model.register_vocabulary(list(map(str, range(model.get_vocabulary_size()))))
    model.config.layer_norm_epsilon = architecture["layer_norm_epsilon"]
    model.config.unk_token = "0"
    model.validate()
    model.optimize("int8")
    with tempfile.TemporaryDirectory() as directory:
        model.save(directory)
        return read_directory(Path(directory))

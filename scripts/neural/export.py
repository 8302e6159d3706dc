"""Write a checkpoint as the packaged directory of `neural_resolver`."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import safetensors.numpy
import typer

from spacy_arhybrid.manifests import write_directory
from spacy_arhybrid.packaged import get_member_directory
from spacy_arhybrid.resolvers import MemberState
from spacy_arhybrid.resolvers.members import serialize_member
from spacy_arhybrid.resolvers.neural.conversion import convert_encoder, dequantize_weights
from spacy_arhybrid.resolvers.neural.resolver import NeuralResolver
from spacy_arhybrid.resolvers.neural.runtime import TOKENIZER_FILE
from spacy_arhybrid.resolvers.neural.updates import hash_vocabulary

# The tokenizer never emits these. `PieceEncoder` uses "[unused0]" for a line break.
_RESERVED_PIECE = re.compile(r"\[unused[1-9]\d*]")


def remove_pruned_units(weights: dict[str, np.ndarray], layer_count: int) -> None:
    """Drop the heads and feed-forward units whose output columns pruning has zeroed."""
    projections = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for index in range(layer_count):
        prefix = f"encoder.layer.{index}"
        for output, inputs in (
            ("attention.output.dense", projections),
            ("output.dense", ["intermediate.dense"]),
        ):
            is_kept = weights[f"{prefix}.{output}.weight"].any(axis=0)
            weights[f"{prefix}.{output}.weight"] = weights[f"{prefix}.{output}.weight"][:, is_kept]
            for name in (
                f"{prefix}.{layer}.{part}" for layer in inputs for part in ("weight", "bias")
            ):
                weights[name] = weights[name][is_kept]


def zero_reserved_embeddings(weights: dict[str, np.ndarray], vocabulary: dict[str, int]) -> None:
    """Zero the embeddings of BERT's reserved pieces, which saves 0.3 MB in the wheel."""
    rows = [row for piece, row in vocabulary.items() if _RESERVED_PIECE.fullmatch(piece)]
    weights["embeddings.word_embeddings.weight"][rows] = 0


def describe_architecture(config: dict[str, Any]) -> dict[str, Any]:
    return {
        "layer_count": config["num_hidden_layers"],
        "head_count": config["num_attention_heads"],
        "head_width": config["hidden_size"] // config["num_attention_heads"],
        "layer_norm_epsilon": config["layer_norm_eps"],
        # RoBERTa numbers positions from after its padding id.
        "first_position": config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0,
    }


def export_checkpoint(
    encoder_directory: Path,
    checkpoint: Path,
    data_directory: Path,
    window: Annotated[
        tuple[int, int, int], typer.Option(help="Width, left and right context, in pieces.")
    ],
    layer_count: Annotated[int | None, typer.Option(help="Keep only this many layers.")] = None,
) -> None:
    """A checkpoint with a low-rank update becomes the size "base", and any other "small"."""
    tensors = safetensors.numpy.load_file(checkpoint)
    encoder = {
        k.removeprefix("encoder."): v for k, v in tensors.items() if k.startswith("encoder.")
    }
    scorers = {name: tensor for name, tensor in tensors.items() if not name.startswith("encoder.")}
    architecture = describe_architecture(
        json.loads((encoder_directory / "config.json").read_bytes())
    )
    architecture["layer_count"] = layer_count or architecture["layer_count"]
    weights, files = {f"scorers/{name}": tensor for name, tensor in scorers.items()}, {}
    is_update = any("lora_a" in name for name in encoder)
    if is_update:
        weights |= {f"update/{name}": tensor for name, tensor in encoder.items()}
    else:
        full = dequantize_weights(encoder)
        remove_pruned_units(full, architecture["layer_count"])
        attention_width = len(full["encoder.layer.0.attention.self.query.bias"])
        architecture["head_count"] = attention_width // architecture["head_width"]
        tokenizer = json.loads((encoder_directory / TOKENIZER_FILE).read_bytes())
        zero_reserved_embeddings(full, tokenizer["model"]["vocab"])
        files = convert_encoder(full, architecture)
        files[TOKENIZER_FILE] = json.dumps(tokenizer, ensure_ascii=False).encode()
    encoder_id = sha256(checkpoint.read_bytes() + json.dumps(architecture).encode()).hexdigest()[
        :16
    ]
    parameters = {"encoder_id": encoder_id, "architecture": architecture, "window": window}
    if is_update:
        parameters["vocabulary_hash"] = hash_vocabulary(encoder_directory / TOKENIZER_FILE)
    member = NeuralResolver("base" if is_update else "small")
    member.method = "neural_resolver"
    member.load_state(MemberState(parameters, weights, files=files))
    write_directory(get_member_directory(member.variant, data_directory), serialize_member(member))


if __name__ == "__main__":
    typer.run(export_checkpoint)

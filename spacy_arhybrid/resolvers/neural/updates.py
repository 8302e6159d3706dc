"""Applies a low-rank update to the pinned roberta-base, once, and caches the converted result."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from huggingface_hub import cached_assets_path

from ...manifests import (
    MANIFEST_NAME,
    Files,
    add_manifest,
    read_directory,
    read_manifest,
    write_directory,
)
from ..checkpoint import ROBERTA_BASE, create_corrupt_file_error, fetch_checkpoint
from .conversion import convert_encoder, dequantize_weights, merge_update
from .runtime import TOKENIZER_FILE


def hash_vocabulary(tokenizer_path: Path) -> str:
    """Hash a tokenizer's pieces and ids, which stay equal when transformers saves it again."""
    try:
        vocabulary = json.loads(tokenizer_path.read_bytes())["model"]["vocab"]
    except (LookupError, TypeError, ValueError) as error:
        raise create_corrupt_file_error(tokenizer_path, error) from error
    return sha256(json.dumps(vocabulary, sort_keys=True).encode()).hexdigest()[:16]


def prepare_updated_encoder(
    update: Mapping[str, np.ndarray], parameters: Mapping[str, Any], encoder: str | None
) -> Path:
    """Return the cache directory of the converted encoder, after filling it if it is empty."""
    with _explain_cache_errors():
        directory = cached_assets_path(
            "spacy_arhybrid", "neural_resolver", parameters["encoder_id"]
        )
    if not (directory / MANIFEST_NAME).is_file():
        checkpoint = fetch_checkpoint(encoder or ROBERTA_BASE)
        if hash_vocabulary(checkpoint.tokenizer) != parameters["vocabulary_hash"]:
            raise create_corrupt_file_error(checkpoint.tokenizer, ValueError("another vocabulary"))
        stored = safetensors.numpy.load_file(checkpoint.weights)
        pretrained = {name.removeprefix("roberta."): weight for name, weight in stored.items()}
        weights = merge_update(pretrained, dequantize_weights(update))
        files = convert_encoder(weights, parameters["architecture"])
        files[TOKENIZER_FILE] = checkpoint.tokenizer.read_bytes()
        # The manifest is written last, so an interrupted conversion is repeated.
        with _explain_cache_errors():
            write_directory(directory, add_manifest(files))
    return directory


@contextmanager
def _explain_cache_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"The converted encoder cannot be cached ({error}). Set the environment variable "
            "HF_ASSETS_CACHE to a writable directory with 130 MB of free space."
        ) from error


def read_cached_encoder(directory: Path) -> Files:
    files = read_directory(directory)
    try:
        names = read_manifest(files, str(directory))["files"]
    except ValueError as error:
        raise ValueError(
            f"The cache {directory} is damaged. Delete it; it is then rebuilt."
        ) from error
    return {name: files[name] for name in names}

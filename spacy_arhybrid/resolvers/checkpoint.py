"""Locates or downloads the files of roberta-base, and verifies its weights. Needs no torch."""

import hashlib
from pathlib import Path
from typing import NamedTuple

lazy from huggingface_hub import hf_hub_download, try_to_load_from_cache
lazy from safetensors import SafetensorError, safe_open

ROBERTA_BASE = "FacebookAI/roberta-base"
ROBERTA_BASE_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
ROBERTA_BASE_FINGERPRINT = "1d7b179d47e8fc0c"
FILE_NAMES = ("config.json", "tokenizer.json", "model.safetensors")


class Checkpoint(NamedTuple):
    """The local paths of `FILE_NAMES`."""

    config: Path
    tokenizer: Path
    weights: Path


def fetch_checkpoint(name: str = ROBERTA_BASE) -> Checkpoint:
    """Return the files of `name`, a directory or a repository on huggingface.co.

    Raise ValueError unless the weights are those of roberta-base.
    """
    checkpoint = Checkpoint(*(_fetch_file(name, file_name) for file_name in FILE_NAMES))
    try:
        fingerprint = _compute_fingerprint(checkpoint.weights)
    except (SafetensorError, TypeError) as error:  # numpy raises TypeError for bfloat16.
        raise create_corrupt_file_error(checkpoint.weights, error) from error
    if fingerprint != ROBERTA_BASE_FINGERPRINT:
        raise ValueError(
            f"'{name}' is not the encoder that the resolver was trained on: its weights have the "
            f"fingerprint {fingerprint}, not {ROBERTA_BASE_FINGERPRINT}. Use {ROBERTA_BASE}, or a "
            "directory that contains a copy of it."
        )
    return checkpoint


def create_corrupt_file_error(path: Path, cause: Exception) -> ValueError:
    return ValueError(
        f"The encoder's file {path} is corrupt or is not that of {ROBERTA_BASE} ({cause}). "
        "Delete it and download it again."
    )


def _compute_fingerprint(weights_path: Path) -> str:
    """Hash the first row of each matrix, which any further training would change."""
    digest = hashlib.sha256()
    with safe_open(weights_path, framework="numpy") as weights:
        # A model that was saved with a task's head has this prefix.
        keys = {key.removeprefix("roberta."): key for key in weights.keys()}  # noqa: SIM118
        for name, key in sorted(keys.items()):
            if name.startswith(("embeddings.", "encoder.")) and name.endswith(".weight"):
                digest.update(weights.get_slice(key)[:1].astype("<f4").tobytes())
    return digest.hexdigest()[:16]


def _fetch_file(name: str, file_name: str) -> Path:
    directory = Path(name).expanduser()
    if directory.is_dir():
        if not (directory / file_name).is_file():
            raise FileNotFoundError(
                f"The encoder's directory {directory} has no {file_name}. It needs "
                f"{', '.join(FILE_NAMES)}."
            )
        return directory / file_name
    # The hub redirects the name without its organization to the same repository.
    revision = ROBERTA_BASE_REVISION if name in (ROBERTA_BASE, "roberta-base") else None
    try:
        # A file that was downloaded before is used without a request.
        cached_path = try_to_load_from_cache(name, file_name, revision=revision)
        if isinstance(cached_path, str):
            return Path(cached_path)
        return Path(hf_hub_download(name, file_name, revision=revision))
    except Exception as error:  # The classes vary with the hub's HTTP client.
        raise OSError(
            f"The encoder '{name}' is not a directory, and its {file_name} could not be downloaded "
            "from huggingface.co. Check the name and the connection, or set `encoder` to a "
            f"directory that contains {', '.join(FILE_NAMES)}. The cause: {error}"
        ) from error

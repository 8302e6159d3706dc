"""Overlapping windows and padded batches."""

import random
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from spacy_arhybrid.resolvers.neural.pieces import PieceEncoder
from spacy_arhybrid.resolvers.neural.windows import MARKER_COUNT, WindowShape, split_into_windows

from .documents import UNKNOWN, Document
from .targets import Targets

type Batch = dict[str, torch.Tensor]

MAX_DOCUMENTS_PER_BATCH = 512
WIDTH_MULTIPLE = 16


def load_piece_encoder(encoder_directory: Path) -> PieceEncoder:
    return PieceEncoder((encoder_directory / "tokenizer.json").read_text("utf8"), cache_size=None)


def pad_arrays(arrays: Sequence[np.ndarray], value: int = 0) -> torch.Tensor:
    shape = len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]
    padded = np.full(shape, value, np.float32 if arrays[0].dtype.kind == "f" else np.int64)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)


def collate_inputs(inputs: Sequence[Document], encoder: PieceEncoder, shape: WindowShape) -> Batch:
    """Return the windows, and where in them each word's first and last piece are read."""
    documents = [encoder.encode_text(document.words, document.separators) for document in inputs]
    windows = [list(split_into_windows(len(document.pieces), shape)) for document in documents]
    width = MARKER_COUNT + max(w.end - w.start for w in chain.from_iterable(windows))
    width += -width % WIDTH_MULTIPLE
    ids = np.full((sum(map(len, windows)), width), encoder.padding_id)
    token_types, positions, row = np.zeros_like(ids), [], 0
    for document, document_windows in zip(documents, windows, strict=True):
        position = np.zeros(len(document.pieces), np.int64)
        for start, read_start, read_end, end in document_windows:
            position[read_start:read_end] = (
                row * width + 1 - start + np.arange(read_start, read_end)
            )
            ids[row, 0], ids[row, end - start + 1] = encoder.start_id, encoder.end_id
            ids[row, 1 : end - start + 1] = document.pieces[start:end]
            token_types[row, 1 : end - start + 1] = document.token_types[start:end]
            row += 1
        positions.append(
            np.stack([position[document.first_pieces], position[document.last_pieces]], 1)
        )
    piece_ids = torch.from_numpy(ids)
    return {
        "piece_ids": piece_ids,
        "attention_mask": piece_ids != encoder.padding_id,
        "token_types": torch.from_numpy(token_types),
        "positions": pad_arrays(positions),
        "forms": pad_arrays([document.forms for document in documents], UNKNOWN),
        "is_pronoun": pad_arrays([document.is_pronoun for document in documents]).bool(),
        "is_third_person": pad_arrays([document.is_third_person for document in documents]).bool(),
    }


def collate_targets(documents: Sequence[Targets], prefix: str = "") -> Batch:
    return {
        prefix + name: pad_arrays(arrays, 0 if arrays[0].dtype.kind == "f" else UNKNOWN)
        for name, arrays in zip(Targets._fields, zip(*documents, strict=True), strict=True)
    }


def move_batch(batch: Mapping[str, torch.Tensor], device: str) -> Batch:
    return {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}


def group_by_length(documents: Sequence[Document], word_limit: int) -> list[list[int]]:
    """Return groups of indices of documents of similar length, up to `word_limit` when padded."""
    lengths = [len(document.words) for document in documents]
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda i: lengths[i] * random.uniform(0.9, 1.1)):
        size = len(groups[-1]) if groups else MAX_DOCUMENTS_PER_BATCH
        if size == MAX_DOCUMENTS_PER_BATCH or (size + 1) * lengths[index] > word_limit:
            groups.append([])
        groups[-1].append(index)
    return groups

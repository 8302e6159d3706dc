"""Runs the encoder on CTranslate2, over the windows of a batch of texts."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import ctranslate2
import numpy as np
from thinc.api import get_current_ops

from ...arrays import Floats
from ...batches import split_into_batches
from ...manifests import Files
from .pieces import EncodedText, PieceEncoder
from .windows import MARKER_COUNT, Window, WindowShape, split_into_windows

# The padded size of one call. On a CPU, a small one keeps the activations in the cache.
_BATCH_PIECES = {"cpu": 512, "cuda": 16_384}
# How many pieces' windows are sorted by width together. It bounds the memory in use.
_CHUNK_PIECES = {"cpu": 4096, "cuda": 32_768}

TOKENIZER_FILE = "tokenizer.json"


class Session(NamedTuple):
    model: ctranslate2.Encoder
    piece_encoder: PieceEncoder


# By process, device and weights. A forked child must neither use its parent's sessions nor
# release them, since their threads do not exist in it.
_sessions: dict[tuple[int, str, str], Session] = {}


def get_session(encoder_id: str, load_files: Callable[[], Files]) -> Session:
    """Return this process's session for the encoder, which is loaded on first use."""
    ops = get_current_ops()
    has_gpu = ops.device_type == "gpu" and ctranslate2.get_cuda_device_count() > 0
    device, device_index = ("cuda", ops.device_id) if has_gpu else ("cpu", 0)
    key = os.getpid(), device, encoder_id
    if key not in _sessions:
        files = dict(load_files())
        piece_encoder = PieceEncoder(files.pop(TOKENIZER_FILE))
        model = ctranslate2.Encoder(
            encoder_id, device, device_index=device_index, intra_threads=1, files=files
        )
        _sessions.setdefault(key, Session(model, piece_encoder))
    return _sessions[key]


def encode_words(
    session: Session, texts: Sequence[EncodedText], shape: WindowShape
) -> Iterator[Floats]:
    """Yield, a block at a time, every word's vector: the mean of its first and last piece."""
    windows = [(text, w) for text in texts for w in split_into_windows(len(text.pieces), shape)]
    for chunk in split_into_batches(windows, _count_pieces, _CHUNK_PIECES[session.model.device]):
        vectors = []
        for (text, window), states in zip(chunk, _run_windows(session, chunk), strict=True):
            low, high = text.first_pieces.searchsorted([window.read_start, window.read_end])
            # A word has fewer pieces than the right context, so all of them are in the window.
            first, last = (
                p[low:high] + 1 - window.start for p in (text.first_pieces, text.last_pieces)
            )
            vectors.append((states[first] + states[last]) / 2)
        yield np.concatenate(vectors)


def _count_pieces(item: tuple[EncodedText, Window]) -> int:
    return item[1].end - item[1].start + MARKER_COUNT


def _run_windows(session: Session, chunk: list[tuple[EncodedText, Window]]) -> list[Floats]:
    """Return the last hidden states of each window. Windows of similar width share a call."""
    order = sorted(range(len(chunk)), key=lambda index: _count_pieces(chunk[index]))
    states: dict[int, Floats] = {}
    model, encoder = session
    limit = _BATCH_PIECES[model.device]
    for batch in split_into_batches(order, lambda index: _count_pieces(chunk[index]), limit):
        piece_ids, token_types = [], []
        width = _count_pieces(chunk[batch[-1]])
        for text, window in map(chunk.__getitem__, batch):
            pieces = text.pieces[window.start : window.end].tolist()
            types = text.token_types[window.start : window.end].tolist()
            piece_ids.append([encoder.start_id, *pieces, encoder.end_id])
            token_types.append([0, *types, *[0] * (width - len(types) - 1)])
        output = model.forward_batch(piece_ids, token_type_ids=token_types).last_hidden_state
        if output.device != "cpu":
            output = output.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        states.update(zip(batch, np.array(output), strict=True))
    return [states[index] for index in range(len(chunk))]

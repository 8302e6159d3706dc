"""The public interface of the frozen encoder, which returns numpy arrays."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from thinc.api import get_torch_default_device
lazy import torch

from ....arrays import Bools, Ints
from ....extras import require_extra
from ...checkpoint import ROBERTA_BASE, ROBERTA_BASE_FINGERPRINT, fetch_checkpoint
from .cache import get_cache_path, read_outputs, write_outputs
from .windows import Window, split_into_windows
from .words import EncoderInput, WindowOutput, select_range
lazy from .network import EncoderModel

_load_lock = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """The first `layers` of a RoBERTa model, by its name on huggingface.co or in a directory.

    It holds only settings. The weights are loaded on first use and shared within the process, so
    its pickle is small and threads can share it. It runs on the GPU after `spacy.prefer_gpu()`.
    """

    name: str = ROBERTA_BASE
    layers: int = 9

    def __post_init__(self) -> None:
        require_extra("encoder", "encoder_resolver needs")

    def load(self) -> EncoderModel:
        """Load the weights now, and raise any error that the first `read` would."""
        with _load_lock:
            return _load_model(self, get_torch_default_device())

    def read(
        self,
        words: Sequence[str],
        spaces: Bools,
        segments: Ints,
        sentence_starts: Bools,
        focus: Ints,
        requested_indices: Ints | None = None,
        *,
        cache: str | Path | None = None,
    ) -> Iterator[WindowOutput]:
        """Yield the output for each window that owns one of `requested_indices` (default: all).

        The first five arguments are those of `EncoderInput`. A window's output depends only on
        its own document. `cache` is a directory that stores the outputs of whole documents.
        """
        if not len(words) == len(spaces) == len(segments) == len(sentence_starts):
            raise ValueError("`spaces`, `segments` and `sentence_starts` need a value per word.")
        if not all(words):
            raise ValueError("`words` must not contain an empty string.")
        focus = np.unique(np.asarray(focus, dtype=np.intp))
        if len(select_range(focus, 0, len(words))) != len(focus):
            raise ValueError(f"`focus` must contain indices from 0 to {len(words) - 1}.")
        indices = (
            np.arange(len(words)) if requested_indices is None else np.unique(requested_indices)
        )
        flags = np.asarray(spaces, dtype=bool), np.asarray(sentence_starts, dtype=bool)
        batch = EncoderInput(words, flags[0], np.asarray(segments), flags[1], focus)
        documents = (
            (offset, document)
            for offset, document in batch.split_documents()
            if len(select_range(indices, offset, offset + len(document.words)))
        )

        def is_requested(window: Window | WindowOutput) -> bool:
            return len(select_range(indices, window.first_owned, window.stop)) > 0

        if cache is not None:
            return filter(is_requested, self._read_cached(documents, Path(cache)))
        if not len(indices):
            return iter(())
        model = self.load()
        windows = (
            window
            for offset, document in documents
            for window in split_into_windows(document, model.tokenizer, offset)
        )
        return model.encode_windows(filter(is_requested, windows))

    def _read_cached(
        self, documents: Iterable[tuple[int, EncoderInput]], directory: Path
    ) -> Iterator[WindowOutput]:
        for offset, document in documents:
            path = get_cache_path(directory, document, [ROBERTA_BASE_FINGERPRINT, self.layers])
            if not path.exists():
                model = self.load()
                write_outputs(
                    path, model.encode_windows(split_into_windows(document, model.tokenizer))
                )
            for window_output in read_outputs(path, len(document.words)):
                yield window_output.shift_indices(offset)


@lru_cache(maxsize=2)
def _load_model(encoder: Encoder, device: torch.device) -> EncoderModel:
    return EncoderModel(fetch_checkpoint(encoder.name), encoder.layers, device)

"""RoBERTa's byte-level tokenizer, with offsets in bytes."""

from pathlib import Path

import numpy as np

from ....arrays import Ints
from ...checkpoint import create_corrupt_file_error
from ...tokenization import load_tokenizer


class PieceTokenizer:
    """Encodes a text whole, with a "<s>" in it as ordinary text. `path` is a tokenizer.json."""

    def __init__(self, path: Path) -> None:
        try:
            self._tokenizer = load_tokenizer(path.read_bytes())
        except Exception as error:  # The tokenizers library raises plain Exception.
            raise create_corrupt_file_error(path, error) from error
        self.start_id, self.end_id = map(self._tokenizer.token_to_id, ("<s>", "</s>"))

    def encode(self, text: str) -> tuple[Ints, Ints]:
        """Return the piece IDs of `text`, and the UTF-8 offset at which each piece ends."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        # tokenizers 1.x reports no offsets, but a byte-level piece has one character per byte.
        end_offsets = np.cumsum([len(self._tokenizer.id_to_token(id_)) for id_ in ids])
        # With `add_prefix_space`, the first piece has a byte that is not in `text`.
        prefix_length = end_offsets[-1] - len(text.encode())
        return np.array(ids), end_offsets - prefix_length

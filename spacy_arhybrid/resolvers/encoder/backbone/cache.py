"""A disk cache of the encoder's outputs, so that training encodes each document once.

A document's file contains one .npy array per window, concatenated. Each is a single record with the
fields of `WindowOutput`, so the file can be mapped into memory and contains no pickles.
"""

import hashlib
import io
import json
import mmap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ....files import open_atomically
from .words import EncoderInput, WindowOutput

# Increment this whenever the output for the same words and settings changes.
VERSION = 2
# A mapping keeps its file open, and a corpus may have more documents than a process may have
# open files. So only large ones are mapped.
MAPPED_BYTES = 1 << 21


def get_cache_path(directory: Path, document: EncoderInput, encoder_settings: list[Any]) -> Path:
    """Return the path in `directory` for `document` and `encoder_settings`."""
    sentence_starts = document.sentence_starts[1:].nonzero()[0]
    # The key omits the last space and the first sentence start, which do not affect the output.
    columns = [
        column.tolist() for column in (document.spaces[:-1], sentence_starts, document.focus)
    ]
    key = json.dumps([VERSION, encoder_settings, list(document.words), columns])
    return directory / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.readings"


def write_outputs(path: Path, window_outputs: Iterable[WindowOutput]) -> None:
    """Write the outputs for one document's windows atomically."""
    with open_atomically(path) as file:
        for window_output in window_outputs:
            fields = {name: np.asarray(value) for name, value in vars(window_output).items()}
            layout = [(name, value.dtype, value.shape) for name, value in fields.items()]
            np.save(file, np.array(tuple(fields.values()), layout), allow_pickle=False)


def read_outputs(path: Path, word_count: int) -> Iterator[WindowOutput]:
    """Yield the outputs for a document of `word_count` words, as read-only views of `path`."""
    data: mmap.mmap | bytes
    with path.open("rb") as file:
        is_mapped = file.seek(0, io.SEEK_END) >= MAPPED_BYTES
        data = (
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else path.read_bytes()
        )
        stop = file.seek(0)
        while stop < word_count:
            try:
                np.lib.format.read_magic(file)
                layout = np.lib.format.read_array_header_1_0(file)[2]
                record = np.frombuffer(data, layout, count=1, offset=file.tell())
                fields = {name: record[name][0] for name in layout.names or ()}
                fields.update(
                    {name: int(value) for name, value in fields.items() if not value.ndim}
                )
                window_output = WindowOutput(**fields)
            except (ValueError, TypeError) as error:
                raise ValueError(
                    f"The encoder's cache file {path} is corrupt ({error}). "
                    "Delete it, and it will be regenerated."
                ) from error
            file.seek(layout.itemsize, io.SEEK_CUR)
            stop = window_output.stop
            yield window_output

"""The limits of size and nesting that every reader enforces."""

from collections.abc import Collection

import numpy as np

from .document import CorpusError, Offsets

# Of one file, after decompression.
MAX_FILE_BYTES = 2 * 1024**3
# Corpora compress by factors of 5 to 30. The ratio applies to content above the minimum size.
MAX_COMPRESSION_RATIO = 200
MIN_BYTES_FOR_RATIO = 64 * 1024**2
MAX_JSON_DEPTH = 100
MAX_DIRECTORY_DEPTH = 100
# The most mentions on one character. Finding heads takes time in proportion to it.
MAX_MENTION_DEPTH = 1000


def compute_decompression_limit(compressed_size: int) -> int:
    """Return the most bytes that `compressed_size` bytes may decompress to."""
    return min(MAX_FILE_BYTES, max(MIN_BYTES_FOR_RATIO, MAX_COMPRESSION_RATIO * compressed_size))


def build_decompression_error(file: object, limit: int) -> CorpusError:
    if limit == MAX_FILE_BYTES:
        return CorpusError(f"{file} decompresses to more than {limit:,} bytes. Split it.")
    return CorpusError(
        f"{file} decompresses to more than {limit:,} bytes, over {MAX_COMPRESSION_RATIO} times its "
        "size. If it is a corpus, decompress or split it."
    )


def build_json_depth_error(location: str) -> CorpusError:
    return CorpusError(
        f"{location}: the JSON is nested too deeply. The limit is {MAX_JSON_DEPTH} levels."
    )


def check_json_depth(value: object, location: str) -> None:
    """Raise `CorpusError` if `value` has more than `MAX_JSON_DEPTH` levels of containers."""
    containers = [value] if isinstance(value, list | dict) else []
    for _ in range(MAX_JSON_DEPTH):
        if not containers:
            return
        containers = [
            item
            for container in containers
            for item in (container.values() if isinstance(container, dict) else container)
            if type(item) in (list, dict)
        ]
    if containers:
        raise build_json_depth_error(location)


def build_mention_depth_error(location: str) -> CorpusError:
    return CorpusError(
        f"{location}: more than {MAX_MENTION_DEPTH} mentions overlap, which is the limit. Check "
        "that each mention has its own start and end."
    )


def check_mention_depth(mentions: Collection[Offsets], location: str) -> None:
    """Raise `CorpusError` if more than `MAX_MENTION_DEPTH` of `mentions` share a character."""
    if len(mentions) <= MAX_MENTION_DEPTH:
        return
    starts, ends = np.sort(np.array(list(mentions)), axis=0).T
    if (starts[MAX_MENTION_DEPTH:] < ends[:-MAX_MENTION_DEPTH]).any():
        raise build_mention_depth_error(location)

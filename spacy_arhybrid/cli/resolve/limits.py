"""Reads the inputs of `arhybrid resolve` in bounded memory."""

from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from typing import TextIO

from ...corpora import CorpusError
from ...corpora.files import read_bytes, read_up_to
from ...corpora.limits import MAX_FILE_BYTES
from .sources import InputError, InputFormat, Source

# Of a line, or of a table's row. A record may hold more than its text, such as an image.
MAX_RECORD_CHARACTERS = 2**26
# JSON escapes one character with up to 12.
_RECORD_TO_TEXT_RATIO = 16


def compute_record_limit(max_length: int) -> int:
    """Return the most characters in a record whose text has at most `max_length`."""
    return max(MAX_RECORD_CHARACTERS, _RECORD_TO_TEXT_RATIO * max_length)


def open_text(source: Source) -> TextIO:
    """Open `source` with its line terminators unchanged, and undecodable bytes as surrogates."""
    stream = BytesIO(_read_whole(source)) if source.format is InputFormat.JSON else source.open()
    return TextIOWrapper(stream, source.encoding, "surrogateescape", "")


def _read_whole(source: Source) -> bytes:
    advice = "JSON Lines input has no limit on the size of a file."
    if source.stream is None:
        try:
            return read_bytes(source.path)
        except CorpusError as error:
            # A cause is the decompressor's error, and without one a limit was exceeded.
            raise InputError(str(error) if error.__cause__ else f"{error} {advice}") from error
    with source.stream as stream:
        content = read_up_to(stream, lambda: MAX_FILE_BYTES)
    if content is None:
        raise InputError(f"{source} has more than {MAX_FILE_BYTES:,} bytes. Split it. {advice}")
    return content


def read_lines(stream: TextIO, source: Source, limit: int) -> Iterator[str]:
    """Yield the lines of `stream`. Raise InputError at one of more than `limit` characters."""
    for line_number, line in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
        if len(line) > limit:
            raise InputError(
                f"{source}:{line_number}: the line is longer than the limit of {limit:,} "
                "characters, and nothing after it was read. Split or remove it."
            )
        yield line.removeprefix("\ufeff")

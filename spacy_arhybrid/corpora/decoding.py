"""How every command decodes its input files."""

import codecs
import io
import json
from pathlib import Path

from .document import CorpusError
from .file_types import detect_binary_type
from .files import DEFAULT_ENCODING, read_bytes

# The number of bytes from which a file's encoding and type are detected.
HEAD_SIZE = 2**16
BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode_head(head: bytes, encoding: str) -> tuple[str, str]:
    """Return the file's encoding and the text of `head`. A byte-order mark overrides `encoding`."""
    if head.startswith(BOMS):
        encoding = json.detect_encoding(head).removesuffix("-sig")
    try:
        return encoding, head.decode(encoding, "replace").removeprefix("\ufeff")
    except LookupError as error:
        raise CorpusError(f"{encoding!r} is no text encoding. Try utf-8 or cp1252.") from error


def describe_decoding_error(
    location: object, encoding: str, cause: str, option: str = "--encoding"
) -> str:
    return (
        f"{location}: this is not {encoding} text, as it contains {cause}. Save it as UTF-8, or "
        f"specify {option}, such as cp1252 or utf-16. If it is binary, extract its text first."
    )


def read_text(
    path: Path,
    encoding: str = DEFAULT_ENCODING,
    option: str = "--encoding",
    *,
    verbatim: bool = False,
) -> str:
    """Return the content, with "\\n" line ends and no byte-order mark unless `verbatim`.

    `option` is the command-line option that a decoding error recommends.
    """
    content = read_bytes(path)
    encoding, decoded_head = decode_head(content[:HEAD_SIZE], encoding)
    if type_name := detect_binary_type(path, content[:HEAD_SIZE], decoded_head):
        raise CorpusError(
            f"{path}: the file type is {type_name}, which is not a corpus format. Export it as "
            "JSON Lines or CoNLL; for `resolve`, extract its text."
        )
    if "\0" in decoded_head[:2]:
        raise CorpusError(describe_decoding_error(f"{path}:1", encoding, "a NUL", option))
    try:
        text = io.TextIOWrapper(
            io.BytesIO(content), encoding, newline="" if verbatim else None
        ).read()
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise CorpusError(
            describe_decoding_error(f"{path}:{line_number}", encoding, "an invalid byte", option)
        ) from error
    # Concatenated files keep a byte-order mark at the start of each.
    return text if verbatim else text.removeprefix("\ufeff").replace("\n\ufeff", "\n")

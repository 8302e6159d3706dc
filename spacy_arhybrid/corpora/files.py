"""List a directory's corpus files, and read a file's bytes."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
lazy from compression import zstd

from .document import CorpusError
from .limits import (
    MAX_DIRECTORY_DEPTH,
    MAX_FILE_BYTES,
    build_decompression_error,
    compute_decompression_limit,
)

DEFAULT_ENCODING = "utf-8"
COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    # Python can be built without zstd, so it is imported on use.
    ".zst": lambda *args: zstd.open(*args),
}
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".7z", ".rar")
_CHUNK_BYTES = 1024**2
_ZLIB_CHUNK_BYTES = 8 * 1024
_PIPELINE_FILES = ("config.cfg", "meta.json")
_MAX_LISTED_FILES = 20


class SkippedFile(NamedTuple):
    path: Path
    cause: str


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in COMPRESSORS


def strip_compression_suffix(path: Path) -> Path:
    return path.with_suffix("") if is_compressed(path) else path


def get_format_suffix(path: Path) -> str:
    """Return the lower-case suffix before any compression suffix: ".jsonl" for a.jsonl.gz."""
    return strip_compression_suffix(path).suffix.lower()


def scan_directory(
    directory: Path, has_corpus_suffix: Callable[[Path], object], depth: int = 0
) -> tuple[list[Path], list[SkippedFile]]:
    """Return the corpus files at any depth of `directory`, and every other entry with its cause."""
    if depth > MAX_DIRECTORY_DEPTH:
        raise CorpusError(
            f"{directory} is more than {MAX_DIRECTORY_DEPTH} directories deep. Name a nearer one."
        )
    files: list[Path] = []
    skipped: list[SkippedFile] = []
    for path in sorted(directory.iterdir()):
        uncompressed = strip_compression_suffix(path)
        if path.name.startswith("."):
            cause = "hidden"
        elif path.is_dir() and path.is_symlink():
            cause = "symbolic link to a directory"
        elif path.is_dir() and all((path / name).is_file() for name in _PIPELINE_FILES):
            cause = "saved spaCy pipeline"
        elif path.is_dir():
            nested_files, nested_skipped = scan_directory(path, has_corpus_suffix, depth + 1)
            files += nested_files
            skipped += nested_skipped
            continue
        elif not path.is_file():
            cause = "broken symbolic link" if path.is_symlink() else "not a regular file"
        elif get_format_suffix(path) in _ARCHIVE_SUFFIXES:
            cause = "archive; extract it first"
        elif not has_corpus_suffix(path):
            suffix = get_format_suffix(path)
            cause = f"unsupported suffix {suffix!r}" if suffix else "no suffix"
        elif uncompressed != path and _is_compressed_copy(path, uncompressed):
            cause = "compressed copy of another file"
        else:
            files.append(path)
            continue
        skipped.append(SkippedFile(path, cause))
    return files, skipped


def _is_compressed_copy(path: Path, uncompressed: Path) -> bool:
    return uncompressed.is_file() and read_bytes(path) == read_bytes(uncompressed)


def describe_skipped_files(skipped: list[SkippedFile]) -> list[str]:
    """Return one line for each cause, with the paths that it applies to."""
    paths_by_cause: dict[str, list[str]] = {}
    for path, cause in skipped:
        paths_by_cause.setdefault(cause, []).append(str(path))
    lines = []
    for cause, paths in paths_by_cause.items():
        unlisted_count = len(paths) - _MAX_LISTED_FILES
        remainder = f" and {unlisted_count} more" if unlisted_count > 0 else ""
        lines.append(f"Skipped ({cause}): {', '.join(paths[:_MAX_LISTED_FILES])}{remainder}")
    return lines


def read_bytes(path: Path) -> bytes:
    """Return the file's content, decompressed if its suffix is in `COMPRESSORS`."""
    if get_format_suffix(path) in _ARCHIVE_SUFFIXES:
        raise CorpusError(f"{path} is an archive. Extract it, and name the directory.")
    suffix = path.suffix.lower()
    size = path.stat().st_size
    if suffix not in COMPRESSORS:
        with path.open("rb") as file:
            # A pipe has no size in advance.
            content = None if size > MAX_FILE_BYTES else read_up_to(file, lambda: MAX_FILE_BYTES)
        if content is None:
            raise CorpusError(f"{path} has more than {MAX_FILE_BYTES:,} bytes. Split it.")
        return content
    library_error = zstd.ZstdError if suffix == ".zst" else lzma.LZMAError
    with path.open("rb") as file, COMPRESSORS[suffix](file) as stream:

        def get_limit() -> int:
            # By the input read so far, so that a large bomb is refused as early as a small one.
            return compute_decompression_limit(file.tell()) if file.seekable() else MAX_FILE_BYTES

        try:
            content = read_up_to(stream, get_limit)
        except (OSError, EOFError, zlib.error, library_error) as error:
            raise CorpusError(f"{path} is damaged, or is not a {suffix} file: {error}") from error
        if content is None:
            raise build_decompression_error(path, get_limit())
    return content


def read_up_to(stream: BinaryIO, get_limit: Callable[[], int]) -> bytes | None:
    """Return the content of `stream`, or None if it has more than `get_limit()` bytes."""
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK_BYTES):
        if content.tell() + len(chunk) > get_limit():
            return None
        content.write(chunk)
    return content.getvalue()


def check_zlib_size(data: bytes, file: str) -> None:
    """Raise `CorpusError` if zlib's `data` exceeds the decompression limit. No output is kept."""
    decompressor, size = zlib.decompressobj(), 0
    # A chunk decompresses to about 1,000 times its size at most.
    for start in range(0, len(data), _ZLIB_CHUNK_BYTES):
        size += len(decompressor.decompress(data[start : start + _ZLIB_CHUNK_BYTES]))
        if size > (limit := compute_decompression_limit(start + _ZLIB_CHUNK_BYTES)):
            raise build_decompression_error(file, limit)
        if decompressor.eof:
            return

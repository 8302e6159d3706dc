"""The overwrite rule of every command, and its output streams.

A non-empty file is replaced only with --force, and an input file never. A command calls
`check_output_file` or `check_output_directory` before it starts work.
"""

import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from ..corpora.files import COMPRESSORS
from ..corpora.formats import list_corpus_files
from ..files import (
    create_temporary_directory,
    find_existing_ancestor,
    open_atomically,
    replace_file,
)

ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace existing output files. Inputs are never replaced.")
]


def check_output_file(path: Path | None, inputs: Iterable[Path], force: bool) -> None:
    """Raise ValueError unless `path` may be written. None and "-" mean standard output.

    A directory in `inputs` stands for the corpus files in it.
    """
    if path is not None and str(path) != "-":
        check_output_files([path], inputs, force)


def check_output_files(paths: Iterable[Path], inputs: Iterable[Path], force: bool) -> None:
    """Apply `check_output_file` to each of `paths`, listing `inputs` only once."""
    existing_files = []
    output_directories: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir():
            raise ValueError(f"{path} is a directory. Specify an output file.")
        if path.is_file():
            existing_files.append(path)
        if path.is_file() or not path.exists():
            output_directories.setdefault(path.resolve().parent, path)
    for directory, path in output_directories.items():
        _check_writable(directory, path)
    if not existing_files:
        return
    input_ids = {
        get_file_id(file) for path in inputs if path.exists() for file in list_corpus_files(path)
    }
    for path in existing_files:
        if get_file_id(path) in input_ids:
            raise ValueError(f"{path} is also an input, and would be lost. Specify another output.")
    if not force and (non_empty_files := [path for path in existing_files if path.stat().st_size]):
        first, *others = non_empty_files
        suffix = f", as do {len(others)} more output file(s)" if others else ""
        raise ValueError(
            f"{first} already exists{suffix}. Specify another output, or pass --force."
        )


def check_output_directory(path: Path, inputs: Iterable[Path], force: bool) -> None:
    """Raise ValueError unless files whose names are not yet known may be written in `path`."""
    _check_writable(path.resolve(), path)
    if not path.exists():
        return
    if any(input_path.exists() and path.samefile(input_path) for input_path in inputs):
        raise ValueError(f"{path} is also an input, and would be lost. Specify another output.")
    if not force and any(path.iterdir()):
        raise ValueError(
            f"{path} already exists and is not empty. Specify another output, or pass --force to "
            "replace the files in it that have the same names as the new ones."
        )


def _check_writable(directory: Path, output_path: Path) -> None:
    ancestor = find_existing_ancestor(directory)
    if not ancestor.is_dir():
        raise ValueError(f"Cannot write {output_path}: {ancestor} is not a directory.")
    try:
        # `os.access` ignores directory permissions on Windows.
        tempfile.TemporaryFile(dir=ancestor).close()
    except OSError as error:
        raise ValueError(f"Cannot write {output_path} in {ancestor}: {error.strerror}.") from error


def get_file_id(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def open_output_file(path: Path | None) -> Iterator[BinaryIO]:
    """Yield a binary stream that replaces `path` atomically, or stdout for None and "-".

    A suffix in `COMPRESSORS` selects compression.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # A device or a named pipe cannot be replaced by renaming.
    is_special_file = path.exists() and not path.is_file()
    with ExitStack() as stack:
        stream = stack.enter_context(path.open("wb") if is_special_file else open_atomically(path))
        if open_compressor := COMPRESSORS.get(path.suffix.lower()):
            stream = stack.enter_context(open_compressor(stream, "wb"))
        yield stream


@contextmanager
def open_output_directory(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a temporary directory, whose files are moved into `path` if no exception is raised.

    Other files in `path` are kept, and no file of `inputs` is replaced.
    """
    target = path.resolve()
    parent = target if target.exists() else target.parent
    with create_temporary_directory(parent) as temporary_directory:
        staging_directory = temporary_directory / "output"
        staging_directory.mkdir()
        yield staging_directory
        if not target.exists():
            staging_directory.replace(target)
            return
        moves = {
            source: target / source.relative_to(staging_directory)
            for source in sorted(staging_directory.rglob("*"))
        }
        check_output_files(
            (moves[source] for source in moves if source.is_file()), inputs, force=True
        )
        # The files of a pipeline or a brat document are valid only together.
        with _defer_termination_signals():
            for source, destination in moves.items():
                if source.is_dir():
                    destination.mkdir(exist_ok=True)
                else:
                    replace_file(source, destination)


@contextmanager
def _defer_termination_signals() -> Iterator[None]:
    """Deliver SIGINT, SIGTERM and SIGHUP only after the block."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    numbers = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    handlers = {n: signal.signal(n, lambda number, _: received.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received_number in received:
            signal.raise_signal(received_number)

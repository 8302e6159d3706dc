"""Atomic file writes."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yield a binary stream whose content replaces `path` if no exception is raised.

    Missing parent directories are created, and a symbolic link is followed.
    """
    target = path.resolve()
    # An anonymous file leaves nothing behind if the process is killed while it writes.
    with tempfile.TemporaryFile(dir=find_existing_ancestor(target.parent)) as anonymous_file:
        yield cast(BinaryIO, anonymous_file)
        anonymous_file.seek(0)
        with create_temporary_directory(target.parent) as temporary_directory:
            temporary_file = temporary_directory / target.name
            with temporary_file.open("wb") as stream:
                shutil.copyfileobj(anonymous_file, stream)
            replace_file(temporary_file, target)


def find_existing_ancestor(directory: Path) -> Path:
    """Return `directory` if it exists, or else its nearest ancestor that does."""
    return next(path for path in (directory, *directory.parents) if path.exists())


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield a hidden directory in `parent`, as renaming is atomic only within one file system."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=".arhybrid-") as name:
        yield Path(name)


def replace_file(source: Path, destination: Path) -> None:
    """Rename `source` to `destination`, which keeps its permissions if it exists."""
    if destination.exists():
        shutil.copymode(destination, source)
    source.replace(destination)

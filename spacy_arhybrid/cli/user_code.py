"""The --code option, which imports files that register custom members or components."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Annotated

import typer

CodeOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--code",
        metavar="FILE",
        help="A Python file to import first, such as one that registers a member. Repeatable.",
    ),
]


def import_code(paths: Iterable[Path] | None) -> None:
    """Import each of `paths` once. Raise ValueError if one is missing or raises an exception."""
    for path in paths or ():
        if not path.is_file():
            raise ValueError(f"--code {path} is not a file. Specify the path of a Python file.")
        # `spacy.util.import_file` omits `sys.modules`, without which the file's classes cannot be
        # sent to a worker. The name is the same in each process, and shadows no other module.
        name = f"_arhybrid_code_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}"
        if name not in sys.modules:
            _execute_module(name, path)


def _execute_module(name: str, path: Path) -> None:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.resolve())
    try:
        exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    except Exception as error:
        del sys.modules[name]
        line_numbers = [
            line_number
            for frame, line_number in walk_tb(error.__traceback__)
            if frame.f_globals is vars(module)
        ]
        location = f"{path}:{line_numbers[-1]}" if line_numbers else path
        raise ValueError(
            f"--code {location} could not be imported: {type(error).__name__}: {error}"
        ) from error

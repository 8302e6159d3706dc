"""Assigns the inputs of `arhybrid resolve` to output files and formats."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...corpora.files import get_format_suffix, is_compressed, strip_compression_suffix
from ..common import OptionError
from .rendering import OutputFormat
from .sources import (
    INPUT_FORMAT_BY_SUFFIX,
    PLAIN_TEXT_FORMATS,
    TABLE_DELIMITERS,
    InputFormat,
    Source,
)

_FORMAT_BY_SUFFIX = {
    **{suffix: OutputFormat(format) for suffix, format in INPUT_FORMAT_BY_SUFFIX.items()},
    **{f".{format}": format for format in OutputFormat if format is not OutputFormat.BRAT},
    ".htm": OutputFormat.HTML,
}
_UNSUPPORTED_SUFFIXES = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods"),
    *(".parquet", ".zip", ".xml", ".yaml", ".yml"),
)


class Target(NamedTuple):
    """An output file, or standard output if `path` is None, and the inputs written to it."""

    path: Path | None
    format: OutputFormat
    sources: Sequence[Source]


def is_output_directory(output: str, input_paths: Sequence[Path]) -> bool:
    can_mirror_directory = not Path(output).exists() and not Path(output).suffix
    return (
        output.endswith(("/", os.sep))
        or Path(output).is_dir()
        or (can_mirror_directory and any(path.is_dir() for path in input_paths))
    )


def get_output_format(path: Path) -> OutputFormat | None:
    """Return the format that the suffix of `path` names. Raise if `resolve` cannot write it."""
    if (suffix := get_format_suffix(path)) in _UNSUPPORTED_SUFFIXES:
        raise OptionError(
            f"resolve cannot write {suffix} files. The formats are {', '.join(OutputFormat)}."
        )
    return _FORMAT_BY_SUFFIX.get(suffix)


def plan_output_file(
    sources: Sequence[Source], path: Path | None, format: OutputFormat | None
) -> Target:
    if format is None and path is not None:
        format = get_output_format(path)
        # One HTML page is rewritten as a page; any other input is drawn in a report.
        if format is OutputFormat.HTML and len(sources) == 1 and sources[0].syntax == "html":
            format = OutputFormat.TEXT
    return _create_target(path, format or _choose_format(sources), sources)


def plan_output_directory(
    sources: Sequence[Source], directory: Path, format: OutputFormat | None
) -> list[Target]:
    """Return one target for each source, at the same relative path in `directory`."""
    targets: dict[Path, Target] = {}
    for source in sources:
        source_format = format or _choose_format([source])
        path = directory / _get_output_name(source, source_format)
        target = _create_target(path, source_format, [source])
        if (other := targets.setdefault(path.resolve(), target)) is not target:
            raise create_collision_error(other, target)
    return list(targets.values())


def create_collision_error(first: Target, second: Target) -> ValueError:
    return ValueError(
        f"{first.sources[0]} and {second.sources[0]} would both be written to {second.path}. "
        "Rename one, or resolve them into separate directories."
    )


def _get_output_name(source: Source, format: OutputFormat) -> Path:
    name = strip_compression_suffix(source.name)
    default_format = None if source.stream else OutputFormat.TEXT
    if _FORMAT_BY_SUFFIX.get(name.suffix.lower(), default_format) is format:
        return source.name
    if format is OutputFormat.TEXT and source.syntax:
        return source.name
    name = name.with_suffix(".txt" if format is OutputFormat.TEXT else f".{format}")
    return name.with_name(name.name + source.name.suffix) if is_compressed(source.name) else name


def _choose_format(sources: Sequence[Source]) -> OutputFormat:
    """Return the format that all `sources` share, or else JSON Lines."""
    formats = {
        OutputFormat.TEXT if source.format is InputFormat.LINES else OutputFormat(source.format)
        for source in sources
    }
    return formats.pop() if len(formats) == 1 else OutputFormat.JSONL


def _create_target(path: Path | None, format: OutputFormat, sources: Sequence[Source]) -> Target:
    if format in TABLE_DELIMITERS:
        headers: dict[tuple[str, ...] | None, Source] = {}
        for source in sources:
            if source.format in (InputFormat.JSON, InputFormat.JSONL):
                raise ValueError(
                    f"{source} is JSON, whose records have no fixed columns, so it cannot be "
                    f"written as {format}. Use --format jsonl or json."
                )
            if source.layout or source.format in PLAIN_TEXT_FORMATS:
                header = tuple(source.layout.header.cells) if source.layout else None
                headers.setdefault(header, source)
        if len(headers) > 1:
            first, second, *_ = headers.values()
            raise ValueError(
                f"{first} and {second} have different columns, so they cannot share one {format} "
                "file. Specify an output directory, or use --format jsonl."
            )
    return Target(path, format, sources)

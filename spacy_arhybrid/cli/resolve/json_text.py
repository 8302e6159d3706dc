"""Splits and extends JSON as text, so that a record's numbers and escapes stay as written."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...corpora.jsonl import format_json_line

_SEPARATORS = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder()


def split_json_values(content: str) -> Iterator[tuple[int, str]]:
    """Yield the line number and the single-line source of each record in `content`.

    Records are the elements of top-level arrays, and any other top-level values.
    """
    index, line_number, counted_index, is_in_array = 0, 1, 0, False
    while (index := _skip_separators(content, index)) < len(content):
        if content[index] == ("]" if is_in_array else "["):
            index, is_in_array = index + 1, not is_in_array
            continue
        _, end = _DECODER.raw_decode(content, index)
        line_number += content.count("\n", counted_index, index)
        # A JSON string cannot contain a raw line break, so every line break is whitespace.
        lines = re.split("[\r\n]+", content[index:end])
        yield line_number, " ".join(line.strip(" \t") for line in lines)
        counted_index, index = index, end
    if is_in_array:
        raise json.JSONDecodeError("Expecting ']'", content, index)


def _skip_separators(content: str, index: int) -> int:
    match = _SEPARATORS.match(content, index)
    assert match is not None
    return match.end()


def split_at_json_value(record: str, key: str) -> tuple[str, str]:
    """Return the source of the JSON object `record` before and after the value of `key`."""
    index, ranges = record.index("{") + 1, {}
    while record[index := _skip_separators(record, index)] != "}":
        name, index = _DECODER.raw_decode(record, index)
        start = _skip_separators(record, record.index(":", index) + 1)
        _, index = _DECODER.raw_decode(record, start)
        ranges[name] = start, index
    return record[: ranges[key][0]], record[ranges[key][1] :]


def format_json_string(text: str) -> str:
    """Return `text` as a JSON string, with the escapes of `format_json_line`."""
    return format_json_line({"": text}).removeprefix('{"": ').removesuffix("}\n")


def append_json_fields(record: str, fields: dict[str, Any]) -> str:
    """Return the non-empty JSON object `record` with `fields` added, as a line."""
    return f"{record[:-1].rstrip()}, {format_json_line(fields)[1:]}"

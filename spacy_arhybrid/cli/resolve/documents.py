"""Reads the documents of `arhybrid resolve`, one at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ...corpora import CorpusError, Document, add_speakers
from ...corpora.decoding import describe_decoding_error
from ...corpora.document import Offsets
from ...corpora.jsonl import format_json_line
from ...corpora.limits import build_json_depth_error, check_json_depth
from ...corpora.records import RecordReader, has_speaker_turns
from ...structure.markup import SYNTAX_KEY, Syntax
from .json_text import split_json_values
from .limits import compute_record_limit, open_text, read_lines
from .sources import (
    DEFAULT_TEXT_FIELD,
    InputError,
    InputFormat,
    Source,
    get_document_id,
    translate_read_errors,
)
from .tables import Row, RowLengthError, TableLayout, format_names

# Undecodable bytes are read as surrogates, so that only their record fails.
_INVALID_CHARACTER = re.compile("[\0\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON_ADVICE = "Each record must be a JSON object; for plain text, use --input-format text."


class InputDocument(NamedTuple):
    """One document to resolve, an empty table row, or a failure to read a record or a file."""

    id: str
    text: str | None = None
    # The JSON source text or the table row, whose fields are copied to the output.
    record: str | Row | None = None
    error: str | None = None
    syntax: Syntax | None = None
    speakers: dict[Offsets, str] | None = None

    def create_input(self, nlp: Language) -> str | Doc:
        """Return what `nlp.pipe` takes: the text, or a Doc with its `syntax` and `speakers`."""
        if self.syntax is None and not self.speakers:
            return self.text or ""
        doc = nlp.make_doc(self.text or "")
        if self.syntax is not None:
            doc.user_data[SYNTAX_KEY] = self.syntax
        if self.speakers:
            add_speakers(doc, Document(self.id, self.text or "", speakers=self.speakers))
        return doc

    @property
    def is_resolvable(self) -> bool:
        return self.text is not None and self.error is None

    @property
    def is_file_failure(self) -> bool:
        return self.text is None and self.record is None

    @property
    def character_count(self) -> int:
        if isinstance(self.record, Row):
            return sum(map(len, self.record.cells)) + len(self.record.cells)
        return len(self.record or self.text or "")


@dataclass(frozen=True)
class Reader:
    text_field: str
    max_length: int
    # The fields that the output adds to a record.
    added_fields: Sequence[str] = ()
    keep_empty_rows: bool = False

    def read_documents(self, source: Source) -> Iterator[InputDocument]:
        """Yield the documents of `source`, with line terminators unchanged."""
        source_id = get_document_id(source)
        try:
            with translate_read_errors(source), open_text(source) as stream:
                yield from self._read_stream(stream, source, source_id)
        except InputError as error:
            yield InputDocument(source_id, error=str(error))

    def _read_stream(
        self, stream: TextIO, source: Source, source_id: str
    ) -> Iterator[InputDocument]:
        lines = read_lines(stream, source, compute_record_limit(self.max_length))
        match source.format:
            case InputFormat.TEXT:
                # The limit, a byte-order mark and one more character suffice to reject a text.
                text = stream.read(self.max_length + 2).removeprefix("\ufeff")
                error = _find_decoding_error(text, source, 1) or self._find_length_error(
                    text, source
                )
                yield InputDocument(source_id, None if error else text, None, error, source.syntax)
            case InputFormat.LINES:
                for line_number, line in enumerate(lines, 1):
                    error = _find_decoding_error(line, source, line_number)
                    error = error or self._find_length_error(line, f"{source}:{line_number}")
                    yield InputDocument(f"{source_id}-{line_number}", line, error=error)
            case InputFormat.JSONL:
                for line_number, line in enumerate(lines, 1):
                    if record := line.strip():
                        yield self._parse_json(
                            record, source, line_number, f"{source_id}-{line_number}"
                        )
            case InputFormat.JSON:
                yield from self._read_json(stream.read().removeprefix("\ufeff"), source, source_id)
            case _ if source.layout is not None:
                try:
                    yield from self._read_table(lines, source, source.layout, source_id)
                except RowLengthError as error:
                    raise InputError(f"{source}:{error}") from error

    def _read_json(self, content: str, source: Source, source_id: str) -> Iterator[InputDocument]:
        try:
            for number, (line_number, record) in enumerate(split_json_values(content), 1):
                yield self._parse_json(record, source, line_number, f"{source_id}-{number}", number)
        except RecursionError as error:
            message = f"{build_json_depth_error(str(source))} No record after that one was read."
            raise InputError(message) from error
        except ValueError as error:
            raise InputError(
                f"{source}: this is not valid JSON ({error}), and no record after that position "
                "was read."
            ) from error

    def _parse_json(
        self, record: str, source: Source, line_number: int, default_id: str, number: int = 0
    ) -> InputDocument:
        location = f"{source}:{line_number}" + (f": record {number}" if number else "")
        decoding_error = _find_decoding_error(record, source, line_number)
        try:
            fields = json.loads(record)
            check_json_depth(fields, location)
        except (ValueError, RecursionError) as error:
            message = _describe_json_error(error, location)
            # Wrapped, so that the output stays valid JSON.
            wrapped_record = format_json_line({"unparsed_line": record}).rstrip()
            return InputDocument(default_id, None, wrapped_record, decoding_error or message)
        if not isinstance(fields, dict):
            message = f"{location}: this is not a JSON object. {_JSON_ADVICE}"
            return InputDocument(default_id, None, record, message)
        document_id = default_id if fields.get("id") is None else str(fields["id"])
        text = fields.get(self.text_field)
        cause = self._find_field_conflict(fields)
        if self.text_field not in fields:
            cause = (
                f"the record has no field {self.text_field!r}, only {format_names(fields)}. "
                + _suggest_text_field(fields)
            )
        elif not isinstance(text, str):
            cause = f"{self.text_field!r} must be a string, and is {json.dumps(text)[:40]}."
        elif _SURROGATE.search(text + document_id):
            cause = "a \\u escape is an unpaired surrogate. Repair or remove it."
        text = text if isinstance(text, str) else None
        failure = decoding_error or (cause and f"{location}: {cause}")
        failure = failure or self._find_length_error(text or "", location)
        speakers = None
        # The turns' offsets count the characters of the default field, and of no other.
        if not failure and self.text_field == DEFAULT_TEXT_FIELD and has_speaker_turns(fields):
            try:
                speakers = RecordReader(fields, location).read_speakers()
            except CorpusError as error:
                failure = str(error)
        return InputDocument(document_id, text, record, failure, speakers=speakers)

    def _read_table(
        self, lines: Iterable[str], source: Source, layout: TableLayout, source_id: str
    ) -> Iterator[InputDocument]:
        text_index, *duplicate_indices = layout.find_columns(self.text_field)
        if duplicate_indices:
            raise InputError(
                f"{source}: several columns are called {self.text_field!r}. Rename one."
            )
        if conflict := self._find_field_conflict([cell.strip() for cell in layout.header.cells]):
            raise InputError(f"{source}: {conflict}")
        id_indices = layout.find_columns("id")
        for row in layout.read_rows(lines, compute_record_limit(self.max_length)):
            default_id, location = f"{source_id}-{row.line_number}", f"{source}:{row.line_number}"
            if row.is_empty:
                if self.keep_empty_rows:
                    yield InputDocument(default_id, None, row)
                continue
            cells = row.cells + [""] * (layout.column_count - len(row.cells))
            cause = row.error
            if not cause and any(cell.strip() for cell in cells[layout.column_count :]):
                cause = (
                    f"the row has {len(cells)} cells and the header {layout.column_count}. Quote "
                    f"each cell that contains {layout.delimiter!r}."
                )
            error = (
                _find_decoding_error("".join(cells), source, row.line_number)
                or (cause and f"{location}: {cause}")
                or self._find_length_error(cells[text_index], location)
            )
            document_id = cells[id_indices[0]].strip() if id_indices else ""
            yield InputDocument(document_id or default_id, cells[text_index], row, error)

    def _find_field_conflict(self, field_names: Iterable[str]) -> str | None:
        name = next((name for name in field_names if name in self.added_fields), None)
        return name and (
            f"the record already has a field {name!r}, which would be lost. Give the new fields "
            "other names with --field-prefix."
        )

    def _find_length_error(self, text: str, location: Source | str) -> str | None:
        if len(text) <= self.max_length:
            return None
        return (
            f"{location}: the text is longer than the limit of {self.max_length:,} characters "
            "(nlp.max_length). Split it, or raise the limit with --max-length; parsing takes "
            "up to 1 GB of memory for every 100,000 characters."
        )


def _describe_json_error(error: Exception, location: str) -> str:
    if isinstance(error, CorpusError | RecursionError):
        return str(build_json_depth_error(location))
    reason = str(error)
    if isinstance(error, json.JSONDecodeError):
        reason = f"{error.msg}, column {error.colno}"
    return f"{location}: this is not valid JSON ({reason}). {_JSON_ADVICE}"


def _suggest_text_field(fields: dict[str, Any]) -> str:
    for name, value in fields.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            advice = f"If the records are in {name!r}, save that array as the whole file."
            break
    else:
        advice = "The text must be a string in a top-level field."
    has_string = any(isinstance(value, str) for value in fields.values())
    return "Name the field with --text-field. " * has_string + advice


def _find_decoding_error(text: str, source: Source, first_line_number: int) -> str | None:
    if not (match := _INVALID_CHARACTER.search(text)):
        return None
    line_number = first_line_number + text.count("\n", 0, match.start())
    cause = "a NUL" if match[0] == "\0" else "an invalid byte"
    return describe_decoding_error(f"{source}:{line_number}", source.encoding, cause)

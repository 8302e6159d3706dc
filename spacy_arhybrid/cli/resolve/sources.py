"""Finds the input files of `arhybrid resolve`, and detects the format of each."""

import codecs
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from ...corpora.decoding import BOMS, HEAD_SIZE, decode_head, describe_decoding_error
from ...corpora.file_types import SYNTAX_BY_SUFFIX, detect_binary_type, detect_markup_type
from ...corpora.files import (
    COMPRESSORS,
    SkippedFile,
    describe_skipped_files,
    get_format_suffix,
    is_compressed,
    scan_directory,
    strip_compression_suffix,
)
from ...corpora.formats import Format, get_suffix_format
from ...structure.html import is_html_document
from ...structure.markup import Syntax
from ..common import print_notes
from .tables import TableLayout, detect_layout, is_tabular

STANDARD_INPUT = Path("-")
DEFAULT_TEXT_FIELD = "text"
# By this path, a file that is redirected to the command is recognized as an input.
_STDIN_PATH = Path("/dev/stdin")
_STDOUT_PATH = Path("/dev/stdout")
_JSON_OBJECT_START = re.compile(r'\s*\{\s*"')
_JSON_ARRAY_START = re.compile(r'\s*\[\s*(?:\{\s*"|\]\s*\Z)')
_MULTILINE_OBJECT_START = re.compile(r"\s*\{(?:.*[\[{,])?[ \t\r]*\n(?!\{)")
# A line that only CoNLL-2012, CoNLL-U or GAP has, after any comments.
_CORPUS_START = re.compile(
    r"(?:(?:#.*|\r?)\n)*?"
    r"(?:#begin document|# (?:newdoc id|sent_id|global\.Entity) =|ID\tText\tPronoun\t)"
)
_DOCBIN_SIGNATURE = b"x\x9c"


class InputFormat(StrEnum):
    TEXT = "text"
    LINES = "lines"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


PLAIN_TEXT_FORMATS = (InputFormat.TEXT, InputFormat.LINES)
TABLE_DELIMITERS = {"csv": ",", "tsv": "\t"}
INPUT_FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst"), InputFormat.TEXT),
    **dict.fromkeys((".vtt", ".srt"), InputFormat.TEXT),
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines"), InputFormat.JSONL),
    ".json": InputFormat.JSON,
    ".csv": InputFormat.CSV,
    **dict.fromkeys((".tsv", ".tab"), InputFormat.TSV),
}
# As the suffix of an output file, .html is a format of its own.
_INPUT_SUFFIXES = INPUT_FORMAT_BY_SUFFIX | SYNTAX_BY_SUFFIX


class Source(NamedTuple):
    """An input file or standard input."""

    path: Path
    # The path relative to the directory that was specified, or else the file name.
    name: Path
    format: InputFormat = InputFormat.TEXT
    encoding: str = "utf-8"
    layout: TableLayout | None = None
    # A pipe can be read only once, so it stays open after format detection.
    stream: BinaryIO | None = None

    @property
    def syntax(self) -> Syntax | None:
        """The markup language that the file's suffix states."""
        return SYNTAX_BY_SUFFIX.get(get_format_suffix(self.path))

    def __str__(self) -> str:
        return "<stdin>" if self.path == _STDIN_PATH else str(self.path)

    def open(self) -> BinaryIO:
        if self.stream is not None:
            return self.stream
        return COMPRESSORS.get(self.path.suffix.lower(), open)(self.path, "rb")


class InputError(ValueError):
    """A file or a record cannot be read. The message starts with its location."""


@contextmanager
def translate_read_errors(source: Source) -> Iterator[None]:
    """Raise InputError for a failure to open, decompress or decode `source`."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{source}: cannot read the file ({error.strerror or error}).") from error
    except UnicodeError as error:
        raise _create_decoding_error(source, "an invalid byte") from error
    except Exception as error:
        # Each decompressor has exception classes of its own, with no common base.
        if not is_compressed(source.path):
            raise
        raise InputError(f"{source}: cannot decompress the file ({error}).") from error


def _create_decoding_error(source: Source, cause: str) -> InputError:
    return InputError(describe_decoding_error(source, source.encoding, cause))


@dataclass(frozen=True)
class SourceFinder:
    # None: detect it for each file.
    format: InputFormat | None
    encoding: str
    text_field: str
    report_failure: Callable[[str], None]
    # Not searched, so that earlier output is not read again.
    output_directory: Path | None = None

    def find_sources(self, paths: Sequence[Path]) -> list[Source]:
        """Return the files in `paths`, and those at any depth of its directories."""
        candidates: dict[Path, Source] = {}
        for path in paths:
            if path == STANDARD_INPUT:
                candidates[_STDIN_PATH] = Source(_STDIN_PATH, Path("stdin"))
                continue
            path.stat()  # A missing file stops the command before any work is done.
            for file in self._list_files(path) if path.is_dir() else [path]:
                name = Path(file.name) if file == path else file.relative_to(path)
                candidates.setdefault(file, Source(file, name))
        return list(candidates.values())

    def detect_formats(self, sources: Sequence[Source]) -> list[Source]:
        """Return the readable `sources` with their formats, and report the others as failures."""
        readable_sources = []
        for source in sources:
            try:
                with translate_read_errors(source):
                    readable_sources.append(self._inspect_source(source))
            except InputError as error:
                self.report_failure(str(error))
        return readable_sources

    def _list_files(self, directory: Path) -> list[Path]:
        files, skipped_files = scan_directory(
            directory, lambda path: get_format_suffix(path) in _INPUT_SUFFIXES
        )
        output_directory = self.output_directory and self.output_directory.resolve()
        if output_directory and directory.resolve() in output_directory.parents:
            files = [path for path in files if output_directory not in path.resolve().parents]
        # The shell creates the file before the command lists the directory.
        for path in list(filter(_is_standard_output, files)):
            files.remove(path)
            skipped_files.append(SkippedFile(path, "the output"))
        print_notes(*describe_skipped_files(skipped_files))
        if not files:
            raise ValueError(
                f"{directory} contains no file that ends in {', '.join(_INPUT_SUFFIXES)}. "
                "Specify the files instead."
            )
        return files

    def _inspect_source(self, source: Source) -> Source:
        if _is_standard_output(source.path):
            raise InputError(f"{source}: the output is redirected to this input. Use another file.")
        source, head = _read_head(source)
        encoding, text = decode_head(head, self.encoding)
        source = source._replace(encoding=encoding)
        self._reject_unsupported_type(source, head, text)
        format = self.format or self._detect_format(source, text)
        if format is InputFormat.JSONL and _JSON_ARRAY_START.match(text):
            format = InputFormat.JSON
        layout = None
        if format in TABLE_DELIMITERS and text.strip():
            try:
                layout = detect_layout(text, self.text_field, TABLE_DELIMITERS[format])
            except ValueError as error:
                if "\0" in text:
                    raise _create_decoding_error(source, "a NUL") from error
                advice = "" if self.format else " If it is not a table, pass --input-format text."
                raise InputError(f"{source}: {error}{advice}") from error
            if len(head) >= HEAD_SIZE and not layout.has_rows(text):
                raise InputError(
                    f"{source}: the header does not end within the limit of {HEAD_SIZE:,} bytes. "
                    "Remove some columns, or convert the table to JSON Lines."
                )
            if any("\ufffd" in row.raw for row in (*layout.preamble, layout.header) if row.raw):
                raise _create_decoding_error(source, "an invalid byte in its header")
            # Without a byte-order mark, Excel decodes CSV with the system's code page.
            is_utf8 = codecs.lookup(encoding).name == "utf-8"
            layout = replace(layout, has_bom=head.startswith(BOMS) or not is_utf8)
        return source._replace(format=format, layout=layout)

    def _reject_unsupported_type(self, source: Source, head: bytes, text: str) -> None:
        suffix_format = get_suffix_format(source.path)
        is_corpus = suffix_format in (Format.CONLL, Format.CONLLU) or _CORPUS_START.match(text)
        is_docbin = suffix_format is Format.SPACY or head.startswith(_DOCBIN_SIGNATURE)
        if is_docbin or (is_corpus and self.format is None):
            file = "FILE" if source.stream else source.path
            raise InputError(
                f"{source} is a corpus file, and resolve reads plain text or records. Run "
                f"`arhybrid convert {file} -o texts.jsonl` and resolve that, or score the "
                f"resolvers on it with `arhybrid evaluate {file}`."
            )
        if type_name := detect_binary_type(source.path, head, text):
            raise InputError(
                f"{source}: the file type is {type_name}, which resolve cannot read. Extract its "
                "text first, as plain text, CSV or JSON."
            )
        if self.format is None and (type_name := detect_markup_type(source.path, text)):
            raise InputError(
                f"{source}: the file type is {type_name}, and a replacement could break its "
                "syntax. Extract its text first, or pass --input-format text."
            )

    def _detect_format(self, source: Source, text: str) -> InputFormat:
        format = INPUT_FORMAT_BY_SUFFIX.get(get_format_suffix(source.path))
        if format in (InputFormat.CSV, InputFormat.TSV):
            return format
        if source.syntax or is_html_document(text):
            return InputFormat.TEXT
        is_object = text.lstrip().startswith("{")
        if _JSON_ARRAY_START.match(text) or (format is InputFormat.JSON and not is_object):
            return InputFormat.JSON
        if format in (InputFormat.JSON, InputFormat.JSONL) or _JSON_OBJECT_START.match(text):
            is_multiline = _MULTILINE_OBJECT_START.match(text)
            return InputFormat.JSON if is_multiline else InputFormat.JSONL
        # Tables also arrive on standard input, and Excel saves TSV as .txt.
        with suppress(ValueError):
            layout = detect_layout(text, self.text_field, ",")
            # Prose such as "Images, text, and video" has a space after the delimiter.
            is_table = layout.column_count > 1 and not (
                layout.skip_initial_space or layout.preamble
            )
            if is_table or self.text_field != DEFAULT_TEXT_FIELD:
                return InputFormat.TSV if layout.delimiter == "\t" else InputFormat.CSV
        # A table without the text column is then rejected, as a .csv file is.
        return InputFormat.CSV if is_tabular(text) else InputFormat.TEXT


def _read_head(source: Source) -> tuple[Source, bytes]:
    if source.path == _STDIN_PATH:
        if sys.stdin.isatty():
            print_notes(
                "Reading standard input. End it with Ctrl-D (on Windows, Ctrl-Z and Enter)."
            )
        pipe = sys.stdin.buffer
    elif source.path.is_file():
        with source.open() as file:
            return source, file.read(HEAD_SIZE)
    else:
        pipe = source.open()
    # `peek` on a second buffer blocks until that buffer is full or the input ends.
    stream = BufferedReader(cast(RawIOBase, pipe), HEAD_SIZE)
    return source._replace(stream=stream), stream.peek()


def _is_standard_output(path: Path) -> bool:
    return _STDOUT_PATH.is_file() and path.is_file() and path.samefile(_STDOUT_PATH)


def get_document_id(source: Source) -> str:
    name = strip_compression_suffix(source.name).with_suffix("").as_posix()
    # A file name need not be valid Unicode.
    return name.encode(errors="backslashreplace").decode()

"""CSV and TSV for `arhybrid resolve`: header detection, row parsing and row formatting."""

import csv
import re
import sys
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from itertools import islice
from typing import NamedTuple

_DELIMITERS = ",;\t|"
# Excel's declaration of the delimiter.
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_FORMULA_PREFIX = re.compile('[\t\r]|[\\s"]*[=+\\-@\uff1d\uff0b\uff0d\uff20]')
# The default of 131,072 characters is below --max-length. This is the maximum on Windows.
_FIELD_SIZE_LIMIT = 2**31 - 1
_MAX_HEADER_ROW_NUMBER = 100
_MAX_LISTED_NAMES, _MAX_LISTED_NAME_LENGTH = 50, 40
# Up to four words. In prose, a space follows a comma, or a digit does, as in "1,000".
_COLUMN_NAME = re.compile(r"(?!\d)[\w#][\w#./-]*(?: [\w#()/%-]+){0,3}(?<!\.)")


class RowLengthError(ValueError):
    """A row exceeds its limit. The message starts with the row's line number."""


class Row(NamedTuple):
    line_number: int
    cells: list[str]
    # The row as written, without its terminator. None if it is not valid in its dialect.
    raw: str | None
    error: str | None = None

    @property
    def is_empty(self) -> bool:
        return not any(cell.strip() for cell in self.cells)


@dataclass(frozen=True)
class TableLayout:
    """The dialect and header of a table."""

    delimiter: str
    header: Row
    line_terminator: str = "\r\n"
    has_bom: bool = True
    has_sep_line: bool = False
    skip_initial_space: bool = False
    # Title rows and empty rows above the header.
    preamble: tuple[Row, ...] = ()

    @property
    def column_count(self) -> int:
        return len(self.header.cells)

    def find_columns(self, name: str) -> list[int]:
        """Return the indices of the columns called `name`, exactly or else ignoring case."""
        columns = list(enumerate(self.header.cells))
        return [index for index, cell in columns if cell == name] or [
            index for index, cell in columns if cell.strip().casefold() == name.strip().casefold()
        ]

    def read_rows(self, lines: Iterable[str], max_row_length: int) -> Iterator[Row]:
        """Yield the rows below the header. Raise RowLengthError past `max_row_length`."""
        rows = _parse_rows(
            lines, self.delimiter, self.skip_initial_space, self.column_count, max_row_length
        )
        return (row for row in rows if row.line_number > self.header.line_number)

    def has_rows(self, head: str) -> bool:
        """Return whether a row follows the header in `head`, which is then not truncated."""
        return next(self.read_rows(StringIO(head, newline=""), len(head)), None) is not None

    def convert_to_dict(self, row: Row) -> dict[str, str]:
        """Map column names to cells. An empty or repeated name gets its column's number."""
        record: dict[str, str] = {}
        for index in range(max(self.column_count, len(row.cells))):
            name = self.header.cells[index] if index < self.column_count else ""
            while not name or name in record:
                name = f"{name or 'column'}_{index + 1}"
            record[name] = row.cells[index] if index < len(row.cells) else ""
        return record


def detect_layout(head: str, text_field: str, default_delimiter: str) -> TableLayout:
    """Return the layout of the table that starts with `head` and has a column `text_field`."""
    sep_line = _SEP_LINE.match(head)
    delimiters = sep_line[1] if sep_line else dict.fromkeys(default_delimiter + _DELIMITERS)
    terminator = re.search(r"\r\n?|\n", head)
    widest_header: list[str] = []
    for delimiter in delimiters:
        preamble: list[Row] = []
        rows = _parse_rows(StringIO(head, newline=""), delimiter, skip_initial_space=True)
        for row in islice(rows, 1 if sep_line else 0, _MAX_HEADER_ROW_NUMBER):
            layout = TableLayout(delimiter, row, preamble=tuple(preamble))
            is_first = all(previous.is_empty for previous in preamble)
            if layout.find_columns(text_field) and (is_first or len(row.cells) > 1):
                unquoted_header = re.sub('"[^"]*"', "", row.raw or "")
                return replace(
                    layout,
                    line_terminator=terminator[0] if terminator else "\n",
                    has_sep_line=sep_line is not None,
                    skip_initial_space=delimiter != "\t" and f"{delimiter} " in unquoted_header,
                )
            is_title = sum(bool(cell.strip()) for cell in row.cells) <= 1
            if is_first or not is_title:
                widest_header = max(widest_header, row.cells, key=len)
            # Below the header, a cell that equals `text_field` is data.
            if not is_title:
                break
            preamble.append(row)
    raise ValueError(
        f"the header has no column {text_field!r}, only {format_names(widest_header)}. "
        "Name the column with --text-field."
    )


def format_names(names: Collection[str]) -> str:
    """Return the names of columns or fields as a list of bounded length, for a message."""
    listed = [name[:_MAX_LISTED_NAME_LENGTH] for name in islice(names, _MAX_LISTED_NAMES)]
    omitted_count = len(names) - len(listed)
    return f"{listed} and {omitted_count:,} more" if omitted_count else str(listed)


def is_tabular(head: str) -> bool:
    """Return whether `head` has a row of column names, and most other rows are as wide."""
    for delimiter in _DELIMITERS:
        rows = _parse_rows(StringIO(head, newline=""), delimiter, skip_initial_space=False)
        cells = (row.cells for row in islice(rows, _MAX_HEADER_ROW_NUMBER) if not row.is_empty)
        header = next(cells, [])
        names = list(filter(None, header))
        if len(names) > 1 and all(map(_COLUMN_NAME.fullmatch, names)):
            widths = list(map(len, cells))
            if 2 * widths.count(len(header)) > len(widths):
                return True
    return _SEP_LINE.match(head) is not None


def _parse_rows(
    lines: Iterable[str],
    delimiter: str,
    skip_initial_space: bool,
    column_count: int = 0,
    max_row_length: int = sys.maxsize,
) -> Iterator[Row]:
    """Parse with `csv.reader`, keeping each row's source and resuming after invalid quoting."""
    csv.field_size_limit(_FIELD_SIZE_LIMIT)
    unread_lines, row_lines = iter(lines), list[str]()
    reparsed_lines: deque[str] = deque()
    row_length = 0

    def read_line() -> str | None:
        nonlocal row_length
        if row_lines and reparsed_lines:
            # A quote that is open here has already failed, and rescanning would be quadratic.
            return None
        line = reparsed_lines.popleft() if reparsed_lines else next(unread_lines, None)
        if line is not None:
            row_lines.append(line)
            if (row_length := row_length + len(line)) > max_row_length:
                raise RowLengthError(
                    f"{line_number}: the row is longer than the limit of {max_row_length:,} "
                    "characters, and nothing after it was read. Check it for an unclosed quote."
                )
        return line

    line_number = 1
    while True:
        row_lines.clear()
        row_length = 0
        reader = csv.reader(
            iter(read_line, None),
            delimiter=delimiter,
            skipinitialspace=skip_initial_space,
            strict=True,
        )
        try:
            cells, error = next(reader, None), None
        except csv.Error as csv_error:
            cells, error = [], f"invalid quoting ({csv_error}). Double each quote inside a cell."
        if cells is None:
            return
        if error or (delimiter == "\t" and _are_complete_tsv_rows(row_lines, column_count)):
            reparsed_lines.extendleft(reversed(row_lines[1:]))
            del row_lines[1:]
            cells = row_lines[0].rstrip("\r\n").split(delimiter)
            # Most TSV has no quoting, and a quote that starts a cell is then part of its text.
            row = Row(line_number, cells, None, None if delimiter == "\t" else error)
        else:
            row = Row(line_number, cells, "".join(row_lines).rstrip("\r\n"))
        if column_count == 1 and len(cells) > 1:
            # A one-column export does not quote the delimiters of other locales.
            row = Row(line_number, [row.raw or delimiter.join(cells)], None)
        yield row
        line_number += len(row_lines)


def _are_complete_tsv_rows(lines: Sequence[str], column_count: int) -> bool:
    """Return whether `lines` are separate rows, which two literal quotes would have merged."""
    return (
        len(lines) > 1
        and column_count > 1
        and all(line.count("\t") == column_count - 1 for line in lines)
    )


def escape_formula(cell: str) -> str:
    """Prefix an apostrophe to a cell that a spreadsheet would evaluate."""
    return f"'{cell}" if _FORMULA_PREFIX.match(cell) else cell


def format_header(layout: TableLayout, added_column: str, delimiter: str) -> str:
    """Return the output's byte-order mark, `sep=` line, preamble and header."""
    lines = [f"sep={delimiter}"] if layout.has_sep_line else []
    lines += [_format_input_cells(layout, row, delimiter) for row in layout.preamble]
    prefix = "".join(line + layout.line_terminator for line in lines)
    return (
        "\ufeff" * layout.has_bom
        + prefix
        + format_row(layout, layout.header, added_column, delimiter)
    )


def format_row(layout: TableLayout, row: Row, added_cell: str, delimiter: str) -> str:
    """Return `row` with `added_cell` in the column after the header's last."""
    if not row.cells:
        return layout.line_terminator
    added_cell = escape_formula(added_cell)
    column_count = layout.column_count
    if len(row.cells) > column_count:
        cells = [*row.cells[:column_count], added_cell, *row.cells[column_count:]]
        return _join_cells(cells, delimiter) + layout.line_terminator
    padding = [""] * (column_count - len(row.cells))
    parts = (
        _format_input_cells(layout, row, delimiter),
        _join_cells([*padding, added_cell], delimiter),
    )
    return delimiter.join(parts) + layout.line_terminator


def _format_input_cells(layout: TableLayout, row: Row, delimiter: str) -> str:
    if row.raw is not None and delimiter == layout.delimiter:
        return row.raw
    return _join_cells(row.cells, delimiter)


def _join_cells(cells: Sequence[str], delimiter: str) -> str:
    # `csv.writer` would quote a TSV cell with an inner quote, which `cut` and `awk` then misread.
    quoted_pattern = '^"|[\t\r\n]' if delimiter == "\t" else f'["\r\n;,\t{re.escape(delimiter)}]'
    return delimiter.join(
        '"' + cell.replace('"', '""') + '"' if re.search(quoted_pattern, cell) else cell
        for cell in cells
    )

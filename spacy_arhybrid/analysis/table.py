"""A table of results, for the terminal, JSON and the HTML report."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

# What Markdown would interpret. An underscore inside a word, and "<" before a digit, are literal.
_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]|~$]|<(?![\d.]+$)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)"
)


@dataclass(frozen=True)
class Rate:
    """A fraction, with the number of cases behind it and its 95% interval where it has them."""

    value: float | None
    count: int | None = None
    interval: tuple[float, float] | None = None

    @classmethod
    def from_counts(
        cls, numerator: float, denominator: int, interval: tuple[float, float] | None = None
    ) -> Rate:
        return cls(numerator / denominator if denominator else None, denominator, interval)

    def __str__(self) -> str:
        if self.value is None:
            return "-"
        text = f"{100 * self.value:z.1f}"
        if self.interval is not None:
            text += f" [{100 * self.interval[0]:z.1f}, {100 * self.interval[1]:z.1f}]"
        return text if self.count is None else f"{text} ({self.count})"


Cell = Rate | int | str


@dataclass(frozen=True)
class Table:
    """Rows of cells under `columns`. A row's first cell is its label. `str` formats a cell."""

    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    # A sentence for each measure in the table, by its label. The HTML report shows them.
    definitions: Mapping[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        rows = [[asdict(c) if isinstance(c, Rate) else c for c in row] for row in self.rows]
        return {"title": self.title, "columns": self.columns, "rows": rows, "note": self.note}

    def __str__(self) -> str:
        """Return the title and the table, aligned for a terminal and valid as Markdown."""
        header = list(map(escape_markdown, self.columns))
        body = [list(map(_format_cell, row)) for row in self.rows]
        widths = [max(2, *map(len, column)) for column in zip(header, *body, strict=True)]
        separator = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = []
        for label, *cells in (header, separator, *body):
            padded = label.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)
            lines.append(f"| {' | '.join(padded)} |")
        return "\n\n".join(filter(None, (self.title, "\n".join(lines), self.note)))


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with Markdown's syntax and control characters escaped."""
    line = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)


def _format_cell(cell: Cell) -> str:
    return escape_markdown(cell) if isinstance(cell, str) else str(cell)

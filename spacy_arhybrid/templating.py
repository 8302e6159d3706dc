"""Jinja templates that escape their values and produce ASCII."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


class Templates:
    """The templates in one directory. `functions` become their globals."""

    def __init__(self, directory: Path, **functions: Any) -> None:
        self._environment = Environment(
            loader=FileSystemLoader(directory),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.globals.update(functions)
        self._environment.filters.update(shorten_text=shorten_text, format_count=format_count)
        self._environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}

    def stream(self, name: str, **values: Any) -> Iterator[str]:
        """Yield the rendered template in ASCII chunks, which are valid in any file encoding."""
        for chunk in self._environment.get_template(name).generate(**values):
            yield chunk.encode("ascii", "xmlcharrefreplace").decode()

    def render(self, name: str, **values: Any) -> str:
        return "".join(self.stream(name, **values))


def shorten_text(phrase: str, width: int = 60) -> str:
    """Return `phrase` on one line, truncated to `width` characters."""
    line = " ".join(phrase[: 4 * width].split())
    return line if len(line) <= width else line[: width - 1] + "…"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

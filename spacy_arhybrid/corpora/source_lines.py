"""Keep the lines of a CoNLL file, so that a writer replaces only their coreference."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from .completeness import format_statement
from .document import Document, SourceLines

# The fields that the lines state apart from coreference. `text` follows from `tokens`' words.
_LAYOUT_FIELDS = ("text", "tokens", "sentence_starts", "syntax", "speakers", "part")
_COREFERENCE_FIELDS = ("clusters", "heads", "entity_types", "pieces", "split_antecedents")


class LineNumbers(NamedTuple):
    """Where a document is in its file. Lines count from 1."""

    first: int
    has_header: bool
    words: list[int]
    entity_fields: str | None = None


def attach_source_lines(
    documents: Sequence[tuple[Document, LineNumbers]],
    lines: list[str],
    format: str,
    is_preamble: Callable[[str], object],
) -> None:
    """Divide `lines` among the documents. Lines that satisfy `is_preamble` join the next one."""
    starts = [0]
    for (_, previous), (_, numbers) in pairwise(documents):
        start, minimum = numbers.first - 1, max([previous.first, *previous.words[-1:]])
        while start > minimum and is_preamble(lines[start - 1].strip()):
            start -= 1
        starts.append(start)
    bounds = pairwise([*starts, len(lines) - (not lines[-1])])
    for (document, numbers), (start, end) in zip(documents, bounds, strict=False):
        # Copies, so that a later change in place is detected.
        fields = ("speakers", "entity_types", "pieces")
        document.original = SourceLines(
            format,
            lines[start:end],
            numbers.first - 1 - start if numbers.has_header else None,
            [number - 1 - start for number in numbers.words],
            numbers.entity_fields,
            replace(document, **{name: copy(getattr(document, name)) for name in fields}),
        )


def get_source_lines(document: Document, format: str) -> SourceLines | None:
    """Return the document's lines, if they are in `format` and only coreference has changed."""
    source = document.original
    if not isinstance(source, SourceLines) or source.format != format:
        return None
    baseline = source.document
    has_same_id = baseline.id == document.id or not baseline.id
    has_same_genre = baseline.genre == document.genre or format == "conll"
    is_same = has_same_id and has_same_genre and _are_equal(document, baseline, _LAYOUT_FIELDS)
    return source if is_same else None


def has_source_coreference(document: Document, source: SourceLines) -> bool:
    return _are_equal(document, source.document, _COREFERENCE_FIELDS)


def get_required_statement(document: Document, source: SourceLines | None) -> str | None:
    """Return the `complete` statement to write. A detection on `source` will be repeated."""
    if source and document.completeness_detected and not document.completeness_stated:
        return None
    return format_statement(document)


def _are_equal(one: Document, other: Document, names: Sequence[str]) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in names)

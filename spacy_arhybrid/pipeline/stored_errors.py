"""Errors on a Doc: plain data in character offsets, and the getter that builds them again."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from spacy.tokens import Doc, Span

from ..analysis.errors import Error, Errors, Phrase, Proposal
from ..annotation import Offsets, Record, get_span, read_records, remove_records, write_record
from ..annotation.records import report_damage

TOPIC = "errors"


def remove_errors(doc: Doc, name: str) -> None:
    remove_records(doc, TOPIC, name)


def store_errors(doc: Doc, name: str, errors: Iterable[Error], systems: list[str]) -> None:
    """Replace the errors of the component `name`. `systems` includes those without an error."""
    indices: dict[Offsets, int] = {}

    def get_index(phrase: Phrase | None) -> int | None:
        if phrase is None:
            return None
        return indices.setdefault((phrase.start_char, phrase.end_char), len(indices))

    rows = [
        [
            [get_index(error.anaphor), get_index(error.antecedent), get_index(error.expected)],
            [[p.member, get_index(p.antecedent), *p[2:]] for p in error.proposals],
            [error.system, error.document, error.kind, error.categories, error.cause],
            [error.confidence, error.explanation, error.misled],
            [*map(get_index, error.antecedent_parts)],
            [*map(get_index, error.expected_parts)],
        ]
        for error in errors
    ]
    starts, ends = [start for start, _ in indices], [end for _, end in indices]
    write_record(doc, TOPIC, name, starts, ends, {"systems": systems, "rows": rows})


def read_errors(doc: Doc) -> Errors | None:
    """Return `doc._.errors`. In a slice of a Doc, errors that extend outside it are omitted."""
    records = read_records(doc, TOPIC)
    if not records:
        return None
    with report_damage():
        parts = [_deserialize_errors(doc, record) for record in records]
    return sum(parts[1:], parts[0])


def _deserialize_errors(doc: Doc, record: Record) -> Errors:
    if not isinstance(record.data, dict):
        # Format 1 has only the rows, and no split antecedents.
        return Errors(_deserialize_rows(doc, record, ([*row, (), ()] for row in record.data)))
    errors = _deserialize_rows(doc, record, record.data["rows"])
    return Errors(errors, {"system": record.data["systems"]})


def _deserialize_rows(doc: Doc, record: Record, rows: Iterable[Any]) -> Iterable[Error]:
    @cache
    def find_span(span_index: int | None) -> Span | None:
        offsets = None if span_index is None else record.spans[span_index]
        return None if offsets is None else get_span(doc, offsets)

    for span_indices, proposals, labels, details, *part_indices in rows:
        anaphor, antecedent, expected = map(find_span, span_indices)
        if anaphor is None or any(i is not None and find_span(i) is None for i in span_indices):
            continue
        system, document, kind, categories, cause = labels
        confidence, explanation, misled = details
        yield Error(
            *(system, document, kind, anaphor, antecedent, expected),
            *(dict(categories), cause, confidence, explanation),
            tuple(Proposal(member, find_span(index), *rest) for member, index, *rest in proposals),
            misled,
            *(tuple(filter(None, map(find_span, indices))) for indices in part_indices),
        )

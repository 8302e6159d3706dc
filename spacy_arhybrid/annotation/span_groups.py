"""Chains as span groups named `<prefix>_1`, `<prefix>_2`, …, which is spaCy's convention."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span


def read_span_groups(doc: Doc, prefix: str) -> list[list[Span]]:
    """The chains with this prefix, in the order of their numbers."""
    return [list(doc.spans[name]) for name in _list_group_names(doc, prefix)]


def has_span_groups(doc: Doc, prefix: str) -> bool:
    return bool(_list_group_names(doc, prefix))


def write_span_groups(doc: Doc, prefix: str, chains: Iterable[list[Span]]) -> None:
    """Replace the chains with this prefix."""
    for name in _list_group_names(doc, prefix):
        del doc.spans[name]
    for number, mentions in enumerate(chains, 1):
        doc.spans[f"{prefix}_{number}"] = mentions


def _list_group_names(doc: Doc, prefix: str) -> list[str]:
    numbered = []
    for name in doc.spans:
        stem, _, number = str(name).rpartition("_")
        if stem == prefix and number.isdecimal():
            numbered.append((int(number), name))
    return [name for _, name in sorted(numbered)]

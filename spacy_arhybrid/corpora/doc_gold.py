"""The `Document` behind a Doc's span groups, so that a Doc is scored as its file would be.

Span groups hold only whole tokens in chains. They lose a document's id, genre and completeness,
its tokens and split antecedents, and the exact offsets of a mention that cuts a token.
"""

from dataclasses import replace
from itertools import chain
from typing import Any
from zlib import crc32

from spacy.tokens import Doc

from ..annotation import read_records, read_span_groups, remove_records, write_record
from .document import Document
from .records import RecordReader, to_record

_TOPIC = "source"
_HEADER_KEYS = ("id", "genre", "complete", "completeness_detected")


def store_source(doc: Doc, document: Document, prefix: str) -> None:
    """Record that the span groups `<prefix>_N` of `doc` were written from `document`."""
    record = to_record(replace(document, tokens=None, sentence_starts=None, syntax=None))
    del record["text"]
    data: dict[str, Any] = {"record": record, "checksum": _compute_checksum(doc, prefix)}
    data["completeness_stated"] = document.completeness_stated
    # Chain scores expand a system's mentions to the file's tokens.
    data["token_bounds"] = document.tokens and list(chain.from_iterable(document.tokens))
    write_record(doc, _TOPIC, prefix, [], [], data)


def remove_source(doc: Doc, prefix: str) -> None:
    remove_records(doc, _TOPIC, prefix)


def read_source(doc: Doc, text: str, prefix: str) -> Document | None:
    """Return the stored document, if any. `text` is `doc.text`.

    If the text or the span groups have changed since, it has no chains.
    """
    stored = next((r for r in read_records(doc, _TOPIC) if r.name == prefix), None)
    if stored is None:
        return None
    record: dict[str, Any] = stored.data["record"]
    is_unchanged = stored.is_intact and stored.data["checksum"] == _compute_checksum(doc, prefix)
    if not is_unchanged:
        record = {key: record[key] for key in _HEADER_KEYS if key in record}
    document = RecordReader({**record, "text": text}, "").read_document()
    document.completeness_stated = stored.data["completeness_stated"]
    if is_unchanged and (bounds := stored.data["token_bounds"]):
        document.tokens = list(zip(bounds[::2], bounds[1::2], strict=True))
    return document


def _compute_checksum(doc: Doc, prefix: str) -> int:
    groups = read_span_groups(doc, prefix)
    spans = [[(span.start_char, span.end_char, span.label) for span in group] for group in groups]
    return crc32(repr(spans).encode())

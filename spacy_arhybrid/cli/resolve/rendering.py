"""The output formats of `arhybrid resolve`.

`Renderer.render_document` runs in the process that parsed the text, and serializes one Doc as a
fragment. `write_fragments` joins the fragments into one file.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ... import corpora
from ...annotation import read_resolution
from ...corpora.json_keys import PREDICTION_KEY
from ...corpora.jsonl import format_json_line
from ...discourse.chains import read_chains
from ...rewriting import rewrite
from .documents import InputDocument
from .explain import explain_pronouns, format_explanations
from .json_text import append_json_fields
from .sources import TABLE_DELIMITERS
from .tables import Row, TableLayout, escape_formula, format_header, format_row
lazy from ...report import stream_page

# Bytes or, for brat and the CoNLL formats, a `corpora.Document`.
type Fragment = Any


class OutputFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    CONLL = "conll"
    CONLLU = "conllu"
    SPACY = "spacy"
    HTML = "html"
    BRAT = "brat"


JSON_FORMATS = (OutputFormat.JSONL, OutputFormat.JSON)
_FIELDS = (
    "resolved_text",
    "resolved_edits",
    "predicted_links",
    "predicted_clusters",
    "predicted_entities",
    "pronouns",
)
_PLAIN_TEXT_LAYOUT = TableLayout(",", Row(1, ["id", "text"], None))


@dataclass(frozen=True)
class Renderer:
    format: OutputFormat
    explain: bool = False
    field_prefix: str = ""
    # The input's layout, if it is a table.
    input_layout: TableLayout | None = None
    # The layout of the output's first table, which determines the dialect of all rows.
    output_layout: TableLayout | None = None
    # Whether descriptions such as "the retailer" are replaced too.
    descriptions: bool = False

    @property
    def added_fields(self) -> list[str]:
        names: tuple[str, ...]
        if self.format in JSON_FORMATS:
            names = _FIELDS if self.explain else _FIELDS[:-1]
        else:
            names = _FIELDS[:1] if self.format in TABLE_DELIMITERS else ()
        return [self.field_prefix + name for name in names]

    @property
    def _layout(self) -> TableLayout:
        return self.input_layout or _PLAIN_TEXT_LAYOUT

    @property
    def delimiter(self) -> str:
        """The output's delimiter. CSV keeps that of its input, such as a semicolon."""
        layout = self.output_layout
        if self.format is OutputFormat.CSV and layout and layout.delimiter != "\t":
            return layout.delimiter
        return TABLE_DELIMITERS[self.format]

    def render_header(self) -> bytes:
        return _encode_text(format_header(self._layout, self.added_fields[0], self.delimiter))

    def render_document(self, doc: Doc, document: InputDocument) -> Fragment:
        if self.format in (OutputFormat.CONLL, OutputFormat.CONLLU):
            return corpora.from_doc(doc, document.id)
        if self.format in (OutputFormat.SPACY, OutputFormat.HTML):
            doc.user_data["id"] = document.id
            return DocBin(store_user_data=True, docs=[doc]).to_bytes()
        rewriting = rewrite(doc, descriptions=self.descriptions)
        resolution, text = read_resolution(doc), document.text
        assert rewriting is not None
        assert resolution is not None
        assert text is not None
        if self.format in TABLE_DELIMITERS:
            return self._render_row(document, rewriting.text)
        pronouns = explain_pronouns(text, resolution, rewriting) if self.explain else None
        if self.format is OutputFormat.TEXT:
            if pronouns is not None:
                explanations = format_explanations(pronouns, text)
                return f"{_terminate_line(rewriting.text)}\n{explanations}".encode()
            return _render_text(document, rewriting.text)
        annotation = resolution.annotation
        links = [
            {
                **link._asdict(),
                "referent": annotation.referents.get(link.anaphor),
                "referents": annotation.get_referents(link.anaphor),
            }
            for link in annotation.rows
        ]
        edits = [edit._asdict() for edit in rewriting.edits]
        entities = [chain.to_json() for chain in read_chains(doc)]
        values = rewriting.text, edits, links, annotation.clusters, entities, pronouns
        fields = dict(zip(self.added_fields, values, strict=False))
        return append_json_fields(self._serialize_record(document), fields).encode()

    def render_unresolved(self, document: InputDocument) -> Fragment | None:
        """Return a failed record or an empty row, if the format can represent it."""
        if document.is_file_failure:
            return None
        if self.format in TABLE_DELIMITERS:
            return self._render_row(document, "")
        if self.format in JSON_FORMATS:
            record, key = self._serialize_record(document), self.field_prefix + PREDICTION_KEY
            line, fields = f"{record}\n", json.loads(record)
            if isinstance(fields, dict) and fields and key not in fields:
                # Without this key, `score` would read the record's gold chains as the system's.
                line = append_json_fields(record, {key: None})
            # An undecodable byte becomes a JSON escape, so the output stays valid UTF-8.
            return line.encode(errors="backslashreplace")
        return (
            _render_text(document, document.text or "")
            if self.format is OutputFormat.TEXT
            else None
        )

    def _render_row(self, document: InputDocument, added_cell: str) -> bytes:
        row = document.record
        if not isinstance(row, Row):
            row = Row(0, [escape_formula(document.id), escape_formula(document.text or "")], None)
        return _encode_text(format_row(self._layout, row, added_cell, self.delimiter))

    def _serialize_record(self, document: InputDocument) -> str:
        if isinstance(document.record, Row):
            return format_json_line(self._layout.convert_to_dict(document.record)).rstrip()
        return (
            document.record or format_json_line({"id": document.id, "text": document.text}).rstrip()
        )


def _render_text(document: InputDocument, text: str) -> bytes:
    return _encode_text(text if document.record is None else _terminate_line(text))


def _encode_text(text: str) -> bytes:
    """Encode as UTF-8, restoring the undecodable bytes of a failed record."""
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        # An unpaired surrogate from a JSON escape stands for no byte.
        return text.encode(errors="backslashreplace")


def _terminate_line(text: str) -> str:
    return text if text.endswith(("\n", "\r")) else text + "\n"


def write_fragments(fragments: Iterable[Fragment], stream: BinaryIO, renderer: Renderer) -> None:
    """Write `fragments` incrementally. Only a DocBin, which is one block, is buffered."""
    match renderer.format:
        case OutputFormat.CONLL | OutputFormat.CONLLU:
            corpora.write(fragments, stream, renderer.format.value)
        case OutputFormat.SPACY:
            docs = DocBin(store_user_data=True)
            for fragment in fragments:
                docs.merge(DocBin(store_user_data=True).from_bytes(fragment))
            stream.write(docs.to_bytes())
        case OutputFormat.HTML:
            stream.writelines(part.encode() for part in stream_page(_deserialize_docs(fragments)))
        case OutputFormat.CSV | OutputFormat.TSV:
            rows = iter(fragments)
            # An empty input file has no header to copy.
            if (first_row := next(rows, b"")) or renderer.output_layout:
                stream.write(renderer.render_header() + first_row)
            stream.writelines(rows)
        case OutputFormat.JSON:
            stream.write(b"[")
            for index, fragment in enumerate(fragments):
                stream.write((b",\n" if index else b"\n") + fragment.rstrip())
            stream.write(b"\n]\n")
        case _:
            separator = b""
            for fragment in filter(None, fragments):
                stream.write(separator + fragment)
                separator = b"" if fragment.endswith((b"\n", b"\r")) else b"\n"


def _deserialize_docs(fragments: Iterable[bytes]) -> Iterator[tuple[str, Doc]]:
    for fragment in fragments:
        for doc in DocBin(store_user_data=True).from_bytes(fragment).get_docs(Vocab()):
            yield doc.user_data["id"], doc

"""The output of `arhybrid resolve --chunk-words`: one JSON record for each chunk."""

import json
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from ...rewriting import split_chunks
from ...rewriting.chunks import ChunkRewriter
from ...rewriting.entities import ChunkEntity, EntityIndex
from .documents import InputDocument
from .json_text import append_json_fields, format_json_string, split_at_json_value
from .rendering import Fragment, OutputFormat, Renderer
from .sources import DEFAULT_TEXT_FIELD

_FIELDS = ("chunk", "start", "end", "resolved_text", "resolved_edits", "entities")


@dataclass(frozen=True, kw_only=True)
class ChunkRenderer(Renderer):
    """Repeats a record for each chunk, with the chunk in its text field."""

    max_words: int
    text_field: str

    @property
    def added_fields(self) -> list[str]:
        return [self.field_prefix + name for name in _FIELDS]

    def render_document(self, doc: Doc, document: InputDocument) -> Fragment:
        text = document.text or ""
        rewriter, entities = ChunkRewriter(doc, descriptions=self.descriptions), EntityIndex(doc)
        record = self._serialize_record(document)
        names = json.loads(record).keys()
        if "id" not in names:
            record = append_json_fields(record, {"id": document.id}).rstrip()
        text_key = self._find_text_key(list(names), document)
        prefix, suffix = split_at_json_value(record, text_key)
        # An empty text keeps its record, as one empty chunk.
        ranges = [(c.start_char, c.end_char) for c in split_chunks(doc, self.max_words)] or [(0, 0)]
        lines = []
        for index, (start, end) in enumerate(ranges):
            rewriting = rewriter.rewrite_chunk(start, end)
            edits = [edit._asdict() for edit in rewriting.edits]
            chunk_entities = list(map(_serialize_entity, entities.find_entities(start, end)))
            values = index, start, end, rewriting.text, edits, chunk_entities
            chunk_record = f"{prefix}{format_json_string(text[start:end])}{suffix}"
            fields = dict(zip(self.added_fields, values, strict=True))
            lines.append(append_json_fields(chunk_record, fields).rstrip("\n"))
        separator = ",\n" if self.format is OutputFormat.JSON else "\n"
        return f"{separator.join(lines)}\n".encode()

    def _find_text_key(self, keys: list[str], document: InputDocument) -> str:
        if document.record is None:
            return DEFAULT_TEXT_FIELD
        if self.input_layout is None:
            return self.text_field
        return keys[self.input_layout.find_columns(self.text_field)[0]]


def _serialize_entity(entity: ChunkEntity) -> dict[str, Any]:
    chain = entity.chain
    return {
        "id": chain.id,
        "name": chain.name,
        "kind": chain.kind,
        "kb_id": chain.kb_id,
        "mentions": entity.mentions,
    }

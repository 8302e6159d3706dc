"""A document as plain data in character offsets: a line of JSON Lines, without the JSON."""

from collections.abc import Mapping
from itertools import pairwise
from operator import itemgetter
from typing import Any

from .chains import trim_whitespace
from .document import CorpusError, Document, GapQuestion, LinkRow, Offsets, Syntax
from .trees import find_cyclic_token

type JsonRecord = Mapping[str, Any]

ID_KEYS = ("id", "doc_key", "doc_id", "document_id")
# The keys that `to_record` can write.
RECORD_KEYS = frozenset((
    "id", "text", "clusters", "complete", "genre", "part", "links", "gap", "mention_heads",
    "mention_types", "mention_pieces", "token_offsets", "sentence_starts", "syntax",
    "speaker_turns", "split_antecedents", "completeness_detected", "prediction_digest",
))  # fmt: skip

# Longer strings are no offsets, and `int` refuses the longest.
_MAX_DIGITS = 18
_TYPE_NAMES = {str: "a string", bool: "true or false", int: "a whole number", dict: "an object"}


def to_record(document: Document) -> dict[str, Any]:
    """Return the document's fields, without those that it lacks."""
    links, gap, syntax = document.links, document.gap, document.syntax
    record = {
        "id": document.id,
        "text": document.text,
        "clusters": document.clusters,
        # An assumed True is left out, so that it never passes for a statement.
        "complete": None
        if document.complete and not document.completeness_stated
        else document.complete,
        "completeness_detected": document.completeness_detected or None,
        "prediction_digest": document.prediction_digest,
        "genre": document.genre,
        "part": document.part,
        "links": None if links is None else list(map(_format_link, links)),
        "gap": gap and gap._asdict(),
        "mention_heads": sorted(document.heads.items()) or None,
        "mention_types": list(document.entity_types.items()) or None,
        "mention_pieces": list(document.pieces.items()) or None,
        "split_antecedents": None if links else list(document.split_antecedents.items()) or None,
        "speaker_turns": list(document.speakers.items()) or None,
        "token_offsets": document.tokens,
        "sentence_starts": document.sentence_starts,
        "syntax": syntax and syntax._asdict(),
    }
    return {key: value for key, value in record.items() if value is not None}


def _format_link(link: LinkRow) -> dict[str, Any]:
    fields = {"anaphor": link.anaphor, "antecedent": link.antecedent, "confidence": link.confidence}
    return fields | {"explanation": link.explanation or None}


def get_links_key(chains_key: str) -> str:
    """Return "links" for "clusters", "predicted_links" for "predicted_clusters", and so on."""
    return chains_key.removesuffix("clusters") + "links"


def is_offset_pair(value: object) -> bool:
    """Return whether `value` is two integers, each of which may be written as 3, 3.0 or "3"."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        return False
    return type(value[0]) is type(value[1]) is int or all(map(_is_integer, value))


def has_speaker_turns(record: JsonRecord) -> bool:
    """Return whether "speaker_turns" has the layout that `to_record` writes."""
    rows = record.get("speaker_turns")
    return isinstance(rows, list) and all(
        isinstance(row, list) and len(row) == 2 and is_offset_pair(row[0]) for row in rows
    )


def _is_integer(value: object) -> bool:
    if type(value) is str:
        return value.isdecimal() and len(value) <= _MAX_DIGITS
    return type(value) is int or (type(value) is float and value.is_integer())


class RecordReader:
    """Reads a record's values, and names the location and key of an invalid one."""

    def __init__(self, record: JsonRecord, location: str) -> None:
        self.record, self.location = record, location

    def build_error(self, key: str, expected: str, value: object) -> CorpusError:
        value_text = repr(value)
        value_text = value_text if len(value_text) <= 60 else f"{value_text[:57]}..."
        return CorpusError(
            f'{self.location}: in "{key}", expected {expected}, and found {value_text}.'
        )

    def check_type[Value](self, key: str, value: object, expected_type: type[Value]) -> Value:
        if type(value) is not expected_type:
            raise self.build_error(key, _TYPE_NAMES[expected_type], value)
        return value

    def read_optional[Value](self, key: str, expected_type: type[Value]) -> Value | None:
        value = self.record.get(key)
        return None if value is None else self.check_type(key, value, expected_type)

    def parse_list(self, key: str, value: object, count: int | None = None) -> list[Any]:
        if not isinstance(value, list | tuple) or count not in (None, len(value)):
            raise self.build_error(key, "a list" if count is None else f"a list of {count}", value)
        return list(value)

    def read_list(self, key: str) -> list[Any]:
        value = self.record.get(key)
        return [] if value is None else self.parse_list(key, value)

    def read_chains(self, key: str, document: Document) -> list[list[Any]]:
        """Return the unparsed mentions under `key`, without the nulls that fastcoref writes."""
        chains = [self.parse_list(key, chain) for chain in self.read_list(key)]
        for _ in range(sum(chain.count(None) for chain in chains)):
            document.add_repair("a null mention was left out")
        return [[mention for mention in chain if mention is not None] for chain in chains]

    def parse_pair(self, key: str, value: Any) -> tuple[int, int]:
        if not is_offset_pair(value):
            raise self.build_error(key, "[start, end] in whole numbers", value)
        return int(value[0]), int(value[1])

    def parse_offsets(self, key: str, value: object) -> Offsets:
        start, end = self.parse_pair(key, value)
        if start >= end:
            raise self.build_error(key, "a span whose end is exclusive and after its start", value)
        if start < 0 or end > len(self.record["text"]):
            expected = f"a span within the text's {len(self.record['text'])} characters"
            raise self.build_error(key, expected, value)
        return start, end

    def parse_spans(self, key: str, value: object, count: int | None = None) -> list[Offsets]:
        return [self.parse_offsets(key, span) for span in self.parse_list(key, value, count)]

    def read_header(self, text: str) -> Document:
        """Return a document with the fields that do not depend on how mentions are counted."""
        name = next((self.record[key] for key in ID_KEYS if self.record.get(key) is not None), "")
        genre, part = self.record.get("genre"), self.record.get("part")
        document = Document(
            str(name),
            text,
            genre=None if genre is None else str(genre).strip(),
            part=part if type(part) is int else None,
            source=self.location,
            prediction_digest=self.read_optional("prediction_digest", str),
        )
        document.set_completeness(self.read_optional("complete", bool))
        if not document.complete:
            document.completeness_detected = bool(self.read_optional("completeness_detected", bool))
        return document

    def read_document(self, chains_key: str = "clusters") -> Document:
        """Return the whole of a record that `to_record` could have written."""
        document = self.read_header(self.check_type("text", self.record["text"], str))
        clusters = [self.parse_spans(chains_key, c) for c in self.read_chains(chains_key, document)]
        for key, value in self._read_mention_values("mention_types"):
            document.entity_types[key] = self.check_type("mention_types", value, str)
        for key, value in self._read_mention_values("mention_pieces"):
            document.pieces[key] = self._parse_pieces(key, value)
        links_key, links = get_links_key(chains_key), None
        if self.record.get(links_key) is not None:
            links = [self._parse_link(links_key, link) for link in self.read_list(links_key)]
        document.set_annotation(clusters, links, self.read_heads(), self._read_splits(chains_key))
        document.speakers = self.read_speakers()
        if gap := self.read_optional("gap", dict):
            document.gap = self._parse_gap(gap)
        if self.record.get("token_offsets") is not None:
            self._add_tokens(document)
        return document

    def read_speakers(self) -> dict[Offsets, str]:
        key = "speaker_turns"
        return {
            turn: self.check_type(key, speaker, str)
            for turn, speaker in sorted(self._read_mention_values(key), key=itemgetter(0))
        }

    def read_heads(self) -> dict[Offsets, Offsets]:
        key = "mention_heads"
        return {
            mention: self.parse_offsets(key, head)
            for mention, head in self._read_mention_values(key)
        }

    def _parse_pieces(self, mention: Offsets, value: object) -> tuple[Offsets, ...]:
        pieces, text = self.parse_spans("mention_pieces", value), self.record["text"]
        bounds = [offset for piece in pieces for offset in piece]
        is_ordered = pieces and bounds == sorted(bounds) and (bounds[0], bounds[-1]) == mention
        if not is_ordered or not all(text[start:end].strip() for start, end in pieces):
            expected = f"spans of words in text order, from {mention[0]} to {mention[1]}"
            raise self.build_error("mention_pieces", expected, value)
        return tuple(pieces)

    def _read_splits(self, chains_key: str) -> dict[Offsets, list[Offsets]]:
        # They belong to "clusters", and a system that copies them has not predicted them.
        key = "split_antecedents"
        rows = self._read_mention_values(key) if chains_key == "clusters" else []
        splits = {anaphor: self.parse_spans(key, parts) for anaphor, parts in rows}
        for anaphor, parts in splits.items():
            if len(set(parts)) < 2 or anaphor in parts:
                raise self.build_error(key, "two or more antecedents other than the anaphor", parts)
        return splits

    def _read_mention_values(self, key: str) -> list[tuple[Offsets, Any]]:
        rows = (self.parse_list(key, row, 2) for row in self.read_list(key))
        return [(self.parse_offsets(key, mention), value) for mention, value in rows]

    def _parse_link(self, key: str, value: object) -> LinkRow:
        link = self.check_type(key, value, dict)
        confidence, explanation = link.get("confidence"), link.get("explanation")
        if confidence is not None and not (
            type(confidence) in (int, float) and 0 <= confidence <= 1
        ):
            raise self.build_error(key, "a confidence from 0 to 1", confidence)
        return LinkRow(
            self.parse_offsets(key, link.get("anaphor")),
            self.parse_offsets(key, link.get("antecedent")),
            confidence,
            "" if explanation is None else str(explanation),
        )

    def _parse_gap(self, gap: JsonRecord) -> GapQuestion:
        a, b = self.parse_spans("gap", gap.get("names"), 2)
        is_a, is_b = (
            self.check_type("gap", x, bool) for x in self.parse_list("gap", gap.get("answers"), 2)
        )
        pronoun = self.parse_offsets("gap", gap.get("pronoun"))
        return GapQuestion(pronoun, (a, b), (is_a, is_b), str(gap.get("url", "")))

    def _add_tokens(self, document: Document) -> None:
        text = document.text
        tokens = self.parse_spans("token_offsets", self.record["token_offsets"])
        for (_, end), token in pairwise([(0, 0), *tokens, (len(text), len(text))]):
            if (
                token[0] < end
                or text[end : token[0]].strip()
                or trim_whitespace(text, token) != token
            ):
                raise self.build_error("token_offsets", "the text's next word", list(token))
        document.tokens = tokens
        if starts := self.read_list("sentence_starts"):
            bounds = [
                *(self.check_type("sentence_starts", start, int) for start in starts),
                len(tokens),
            ]
            if bounds[0] != 0 or any(start >= end for start, end in pairwise(bounds)):
                raise self.build_error(
                    "sentence_starts", "rising positions of tokens, from 0", starts
                )
            document.sentence_starts = starts
        elif not tokens:
            document.sentence_starts = []
        if syntax := self.read_optional("syntax", dict):
            columns = {
                key: self.parse_list(key, syntax.get(key), len(tokens)) for key in Syntax._fields
            }
            for key, column in columns.items():
                if set(map(type, column)) - {int if key == "heads" else str}:
                    raise self.build_error(key, "numbers" if key == "heads" else "strings", column)
            heads = columns["heads"]
            if (
                not all(0 <= head < len(tokens) for head in heads)
                or find_cyclic_token(heads) is not None
            ):
                raise self.build_error("heads", "positions of tokens that form trees", heads)
            document.syntax = Syntax(**columns)

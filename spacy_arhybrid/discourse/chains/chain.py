"""`Chain`, and the lookup of the chain of a token or a span."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotation import Annotation, Resolution, get_span, read_resolution
from ...annotation.objects import serialize_span
from ..views import read_view
from .kinds import EntityKind, classify_entity
from .mentions import read_mentions
from .naming import choose_name
from .user_ids import read_chain_ids


class Chain:
    """The mentions of one entity. Two objects for the same chain of one Doc are equal."""

    def __init__(self, doc: Doc, resolution: Resolution, index: int) -> None:
        self._doc, self._resolution, self._index = doc, resolution, index
        self._offsets = resolution.annotation.clusters[index]

    @property
    def id(self) -> int:
        """The chain's index in `doc._.chains`."""
        return self._index

    @cached_property
    def mentions(self) -> list[Span]:
        """The mentions, in the order of the text."""
        return [get_span(self._doc, offsets) for offsets in self._offsets]

    @property
    def main(self) -> Span:
        """The mention that names the entity best."""
        return get_span(self._doc, self._resolution.annotation.main_mentions[self._index])

    @property
    def name(self) -> str | None:
        """A name or short noun phrase on one line; None if only pronouns mention the entity."""
        return self._resolution.derive(_describe_entities, self._doc)[self._index].name

    @property
    def kind(self) -> EntityKind:
        """One of "person", "organization", "place" and "other"."""
        return self._resolution.derive(_describe_entities, self._doc)[self._index].kind

    @property
    def kb_id(self) -> str | None:
        """The `kb_id_` or else the `ent_id_` that another component gave one of the mentions."""
        return self._resolution.derive(read_chain_ids, self._doc)[self._index]

    def to_json(self) -> dict[str, Any]:
        """Return the chain as plain data, in character offsets."""
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "kb_id": self.kb_id,
            "main": serialize_span(self.main),
            "mentions": [serialize_span(mention) for mention in self.mentions],
        }

    # The hook of srsly's JSON encoder, with which `Doc.to_json` checks each value.
    toDict = to_json

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Span]:
        return iter(self.mentions)

    def __getitem__(self, index: int | slice) -> Span | list[Span]:
        return self.mentions[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Chain):
            return NotImplemented
        return self._doc is other._doc and (
            self._offsets is other._offsets or self._offsets == other._offsets
        )

    def __hash__(self) -> int:
        return hash((self._doc, self._offsets[0]))

    def __repr__(self) -> str:
        return f"Chain(id={self.id}, name={self.name!r}, mentions={self.mentions})"


def read_chains(doc: Doc) -> list[Chain]:
    """Return the Doc's chains, in the order of their first mentions."""
    if not (resolution := read_resolution(doc)):
        return []
    return [Chain(doc, resolution, index) for index in range(len(resolution.annotation.clusters))]


def find_token_chain(token: Token) -> Chain | None:
    """Return the chain of the mention that `token` heads."""
    if not (resolution := read_resolution(token.doc)):
        return None
    index = resolution.derive(_index_chains_by_head, token.doc).get(token.i)
    return None if index is None else Chain(token.doc, resolution, index)


def find_span_chain(span: Span) -> Chain | None:
    """Return the chain of the shortest mention that equals or contains `span`."""
    if not len(span) or not (resolution := read_resolution(span.doc)):
        return None
    rows, max_length = resolution.derive(_sort_mentions, span.doc)
    start, end = span.start, span.end
    low = bisect_left(rows, end - max_length, key=lambda row: row[0])
    high = bisect_right(rows, start, key=lambda row: row[0])
    matches = [(last - first, index) for first, last, index in rows[low:high] if last >= end]
    return Chain(span.doc, resolution, min(matches)[1]) if matches else None


class _Description(NamedTuple):
    name: str | None
    kind: EntityKind


def _describe_entities(doc: Doc, annotation: Annotation) -> list[_Description]:
    descriptions = []
    for mentions in read_mentions(doc, annotation, read_view(doc)):
        kind = classify_entity(mentions)
        descriptions.append(_Description(choose_name(mentions, is_person=kind == "person"), kind))
    return descriptions


def _index_chains_by_head(doc: Doc, annotation: Annotation) -> dict[int, int]:
    """Map `Token.i` to the index of the chain whose mention that token heads."""
    heads, roots = {}, {}
    for index, mentions in enumerate(read_mentions(doc, annotation)):
        for mention in mentions:
            heads[mention.head.i] = index
            # In Universal Dependencies, the root of a name is its first word.
            if not mention.is_coordination:
                roots[mention.span.root.i] = index
    return roots | heads


def _sort_mentions(doc: Doc, annotation: Annotation) -> tuple[list[tuple[int, int, int]], int]:
    """Return each mention's token range and chain index, and the greatest length of any."""
    rows = sorted(
        (span.start, span.end, index)
        for index, cluster in enumerate(annotation.clusters)
        for span in (get_span(doc, offsets) for offsets in cluster)
    )
    return rows, max((end - start for start, end, _ in rows), default=0)

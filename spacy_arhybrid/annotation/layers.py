"""One method's annotation, as it is stored on a Doc and as it is read back.

A component writes one record on the topic "links":

    mentions  for each of the record's spans, the other columns of `Mentions`; a head's offsets
              count from the span's start
    layers    a selector's private members, then the component itself. Each has the fields of
              `LayerHeader`, and the columns of `Links`, with None for an unknown confidence.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from operator import itemgetter, lt
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints, build_mask, find_roots, scatter
from .annotation import Annotation
from .decoder import decode_links
from .links import LinkRow, Links
from .mentions import UNKNOWN, MentionKind, Mentions, Offsets
from .migration import migrate_links_record
from .records import Record, read_records, report_damage, write_record

TOPIC = "links"

# A "member" is a selector's private copy of a resolver: its links are never final.
Role = Literal["member", "resolver", "selector"]
_ROLES = get_args(Role)
# Many short texts have no link or pronoun, and share this one with its cached views.
_EMPTY_ANNOTATION = Annotation(Mentions.from_spans([]), Links.build())


class LayerHeader(NamedTuple):
    # The component's name in the pipeline; for a private member, its name in the selector.
    name: str
    role: Role
    # The registered name and the arguments that build the method again, and the user's `genders`.
    factory: str
    settings: dict[str, Any]
    genders: dict[str, list[str]] | None
    # Equal for two methods with the same settings and weights.
    signature: str
    # The `MentionKind`s that the method resolves, and whether it only reads another system's links.
    anaphor_kinds: list[int]
    is_external: bool
    # A selector's members, by the names of their layers.
    members: list[str]
    threshold: float
    rewrite_threshold: float

    @property
    def resolves_pronouns(self) -> bool:
        return MentionKind.THIRD_PERSON in self.anaphor_kinds

    @property
    def resolves_nouns(self) -> bool:
        return MentionKind.NOUN in self.anaphor_kinds


_get_header_values = itemgetter(*LayerHeader._fields)


@dataclass(eq=False)
class Layer:
    """One method's results. A Doc that was joined from several has a layer for each part."""

    record: Record
    role: Role
    _stored: dict[str, Any]
    # Cached, and shared by all layers of `record`.
    _read_mentions: Callable[[], Mentions]

    @cached_property
    def header(self) -> LayerHeader:
        with report_damage():
            return LayerHeader._make(_get_header_values(self._stored))

    @cached_property
    def proposals(self) -> Annotation:
        """Every link that the method made, whatever its confidence."""
        if not self.record.spans:
            return _EMPTY_ANNOTATION
        with report_damage():
            mentions = self._read_mentions()
            return _read_annotation(self.record.spans, mentions, self._stored, self.header.name)

    @cached_property
    def annotation(self) -> Annotation:
        """The proposals that reach the threshold."""
        if not (self.header.threshold and self._is_withheld.any()):
            return self.proposals
        mentions, links = self.proposals.mentions, self.proposals.links
        # Confidence is in the referent, so a link keeps it past a withheld pronoun.
        is_skipped = self._is_withheld & links.is_coreferent & mentions.is_pronoun[links.anaphor]
        parents = np.arange(len(mentions))
        parents[links.anaphor[is_skipped]] = links.antecedent[is_skipped]
        antecedent = np.where(links.antecedent >= 0, find_roots(parents)[links.antecedent], -1)
        return Annotation(mentions, replace(links, antecedent=antecedent).take(~self._is_withheld))

    @cached_property
    def withheld(self) -> list[LinkRow]:
        """The proposals whose confidence is below the threshold."""
        return replace(self.proposals, links=self.proposals.links.take(self._is_withheld)).rows

    @cached_property
    def pronouns(self) -> list[Offsets]:
        """The third-person pronouns that the method saw."""
        third_person = MentionKind.THIRD_PERSON.value
        return [span for span, kind in self.proposals.kinds.items() if kind == third_person]

    @cached_property
    def non_referential(self) -> set[Offsets]:
        """The pronouns that the method took to refer to nothing."""
        spans = self.proposals.mentions.spans
        return {spans[index] for index in self.proposals.non_referential_indices.tolist()}

    @property
    def _is_withheld(self) -> Bools:
        links = self.proposals.links
        return (links.confidence < self.header.threshold) & (links.antecedent >= 0)


def write_layers(
    docs: Sequence[Doc], name: str, layers: Sequence[tuple[LayerHeader, Annotation]]
) -> None:
    """Replace the record of the component `name` on each Doc.

    The annotations are of the batch `docs`, and share one table of mentions.
    """
    mentions = layers[0][1].mentions
    indices = [column for _, a in layers for column in (a.links.anaphor, a.links.antecedent)]
    # The extra row takes the index NO_REFERENT.
    is_used = build_mask(len(mentions) + 1, np.concatenate(indices))[:-1]
    rows = (is_used | (mentions.kind == MentionKind.THIRD_PERSON.value)).nonzero()[0]
    rows = rows[mentions.doc[rows].argsort(kind="stable")]
    used = mentions.take(rows)
    bounds = used.doc.searchsorted(np.arange(len(docs) + 1))
    batch_indices = scatter(len(mentions) + 1, rows, np.arange(len(rows)))
    doc_indices = scatter(len(mentions) + 1, rows, np.arange(len(rows)) - bounds[used.doc])
    starts, ends = used.start.tolist(), used.end.tolist()
    columns = serialize_mentions(used)
    by_layer = [
        _split_links(header, annotation.links, batch_indices, doc_indices, bounds)
        for header, annotation in layers
    ]
    for doc, (low, high), *stored in zip(docs, pairwise(bounds.tolist()), *by_layer, strict=True):
        data = {"mentions": {key: values[low:high] for key, values in columns.items()}}
        write_record(doc, TOPIC, name, starts[low:high], ends[low:high], data | {"layers": stored})


def read_layers(doc: Doc) -> list[Layer]:
    """Return the Doc's layers, earliest written first, compared afresh with its tokens."""
    layers = []
    for record in read_records(doc, TOPIC):
        with report_damage():
            current = migrate_links_record(record)
            read_mentions = cache(partial(_deserialize_record_mentions, current))
            for stored in current.data["layers"]:
                if stored["role"] not in _ROLES:
                    raise ValueError(f"unknown role {stored['role']!r}")
                layers.append(Layer(current, stored["role"], stored, read_mentions))
    return layers


def serialize_mentions(mentions: Mentions) -> dict[str, list[int]]:
    """Return the columns of `mentions` that a record does not hold as its spans."""
    return {
        "head_start": np.maximum(mentions.head_start - mentions.start, UNKNOWN).tolist(),
        "head_end": np.maximum(mentions.head_end - mentions.start, UNKNOWN).tolist(),
        "kind": mentions.kind.tolist(),
        "name_rank": mentions.name_rank.tolist(),
    }


def deserialize_mentions(spans: Sequence[Offsets | None], columns: dict[str, Any]) -> Mentions:
    """Invert `serialize_mentions`. A span that is None gets the offsets (0, 0)."""
    starts, ends = zip(*[span or (0, 0) for span in spans], strict=True) if spans else ((), ())
    head_starts, head_ends = (
        [
            UNKNOWN if value < 0 else value + start
            for value, start in zip(values, starts, strict=True)
        ]
        for values in (columns["head_start"], columns["head_end"])
    )
    rows = [0] * len(spans), starts, ends, head_starts, head_ends
    return Mentions(*np.array([*rows, columns["kind"], columns["name_rank"]], np.intp))


def _split_links(
    header: LayerHeader, links: Links, batch_indices: Ints, doc_indices: Ints, bounds: Ints
) -> Iterator[dict[str, Any]]:
    """Yield each Doc's stored layer. The two index columns map mentions to stored spans."""
    anaphor, antecedent, confidence, explanation, edges = [], [], [], [], [0] * len(bounds)
    if len(links):
        keys = batch_indices[links.anaphor]
        order = keys.argsort(kind="stable")
        anaphor = doc_indices[links.anaphor[order]].tolist()
        antecedent = doc_indices[links.antecedent[order]].tolist()
        # NaN is not valid JSON.
        values = links.confidence[order].astype(object)
        values[np.isnan(links.confidence[order])] = None
        confidence = values.tolist()
        explanation = links.explanation[order].tolist()
        edges = keys[order].searchsorted(bounds).tolist()
    fields = header._asdict()
    for low, high in pairwise(edges):
        yield {
            **fields,
            "anaphor": anaphor[low:high],
            "antecedent": antecedent[low:high],
            "confidence": confidence[low:high],
            "explanation": explanation[low:high],
        }


def _deserialize_record_mentions(record: Record) -> Mentions:
    return deserialize_mentions(record.spans, record.data["mentions"])


def _read_annotation(
    spans: Sequence[Offsets | None], mentions: Mentions, stored: dict[str, Any], resolver: str
) -> Annotation:
    keys = "anaphor", "antecedent", "explanation", "confidence"
    anaphors, antecedents, explanations, confidences = (stored[key] for key in keys)
    if not len(anaphors) == len(antecedents) == len(explanations) == len(confidences):
        raise ValueError("columns of different lengths")
    if anaphors and not (min(anaphors) >= 0 and max(*anaphors, *antecedents) < len(spans)):
        raise ValueError("a link to a span that does not exist")
    links = Links.build(anaphors, antecedents, explanations, confidences, (), resolver)
    if None in spans or len(set(spans)) < len(spans):
        is_present = mentions.end > 0
        mentions, indices = mentions.take(is_present).merge_duplicates()
        links = links.reindex(scatter(len(spans), is_present.nonzero()[0], indices))
    elif all(map(lt, antecedents, anaphors, strict=True)):
        # Links that all lead backward form no cycle.
        return Annotation(mentions, links)
    return decode_links(mentions, [links])

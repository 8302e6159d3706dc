"""The mentions that get a chain of their own if no link puts them in one.

A component with the setting `singletons` writes one record on the topic "singletons", with the
columns that `layers` stores for mentions.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from .annotation import Annotation
from .layers import deserialize_mentions, serialize_mentions
from .mentions import Mentions, Offsets
from .objects import get_span
from .records import Record, read_records, remove_records, report_damage, write_record

TOPIC = "singletons"


def write_singleton_candidates(docs: Sequence[Doc], name: str, mentions: Mentions | None) -> None:
    """Replace the record of the component `name` on each Doc. None only removes it."""
    if mentions is None:
        for doc in docs:
            remove_records(doc, TOPIC, name)
        return
    bounds = mentions.doc.searchsorted(np.arange(len(docs) + 1)).tolist()
    for doc, (low, high) in zip(docs, pairwise(bounds), strict=True):
        part = mentions.take(np.arange(low, high))
        starts, ends = part.start.tolist(), part.end.tolist()
        write_record(doc, TOPIC, name, starts, ends, serialize_mentions(part))


def add_singletons(annotation: Annotation, doc: Doc) -> Annotation:
    """Return `annotation` with an entity for each of the Doc's candidates that is in no chain."""
    # `doc.user_data` usually has only the record of the links.
    if len(doc.user_data) < 2 or not (records := read_records(doc, TOPIC)):
        return annotation
    known_count = len(annotation.mentions)
    mentions = Mentions.concatenate([annotation.mentions, *map(_read_candidates, records)])
    entities = np.append(annotation.entities, np.full(len(mentions) - known_count, -1))
    spans = [get_span(doc, offsets) for offsets in mentions.spans]
    end = np.array([span.end_char for span in spans], np.intp)
    # Mentions with the same tokens or the same head token are one. A chain's come first, then the
    # other known ones, then those that end where a merged token does, as its head does.
    is_candidate = np.arange(len(mentions)) >= known_count
    rows_by_key: dict[Offsets | int, int] = {}
    for row in np.lexsort((end - mentions.end, is_candidate, entities < 0)).tolist():
        span, head = spans[row], mentions.heads.get(mentions.spans[row])
        keys = (span.start, span.end), (get_span(doc, head) if head else span).root.i
        owner = next((rows_by_key[key] for key in keys if key in rows_by_key), row)
        if is_candidate[row] and entities[owner] < 0:
            entities[owner] = owner
        for key in keys:
            rows_by_key.setdefault(key, owner)
    is_kept = ~is_candidate | (entities >= 0)
    return Annotation(mentions.take(is_kept), annotation.links, entities[is_kept])


def _read_candidates(record: Record) -> Mentions:
    with report_damage():
        mentions = deserialize_mentions(record.spans, record.data)
    return mentions.take(mentions.end > 0)

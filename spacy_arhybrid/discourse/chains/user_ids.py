"""The id that an `entity_ruler` or an `entity_linker` gave to each chain's mentions."""

from collections import Counter

from spacy.tokens import Doc, Span, Token

from ...annotation import Annotation
from ..views import View, read_view
from .mentions import ChainMention, read_mentions

# An `entity_linker` writes "NIL" where its knowledge base has no match.
_MISSING_IDS = ("", "NIL")


def read_chain_ids(doc: Doc, annotation: Annotation) -> list[str | None]:
    """Return each cluster's most frequent `kb_id_`, or else its most frequent `ent_id_`."""
    ids = _read_view_ids(doc, annotation, View(doc))
    # In "<p>Acme", an `entity_ruler` matches only after the markup is removed.
    if None in ids and (view := read_view(doc)).prose is not None:
        view_ids = _read_view_ids(doc, annotation, view)
        ids = [source_id or view_id for source_id, view_id in zip(ids, view_ids, strict=True)]
    return ids


def _read_view_ids(doc: Doc, annotation: Annotation, view: View) -> list[str | None]:
    if not view.doc.to_array(["ENT_KB_ID", "ENT_ID"]).any():
        return [None] * len(annotation.clusters)
    entities = {token.i: entity for entity in view.doc.ents for token in entity}
    ids: list[str | None] = []
    for mentions in read_mentions(doc, annotation, view):
        heads = [head for m in mentions if (head := _find_entity_head(m, entities)) is not None]
        counts = Counter(head.ent_kb_id_ for head in heads if head.ent_kb_id_ not in _MISSING_IDS)
        counts = counts or Counter(head.ent_id_ for head in heads if head.ent_id_)
        ids.append(max(counts, key=counts.__getitem__, default=None))
    return ids


def _find_entity_head(mention: ChainMention, entities: dict[int, Span]) -> Token | None:
    """Return the token that holds the mention's ids: none for "England" in "Bank of England"."""
    head, span = mention.head, mention.span
    if not (head.ent_kb_id or head.ent_id):
        head = mention.name_head or head
    entity = entities.get(head.i)
    # An entity span may include a final possessive ending or full stop.
    if entity and not (span.start <= entity.root.i < span.end and entity.end <= span.end + 1):
        return None
    return head

"""Finds the mentions that introduce an entity even if no link reaches them."""

import numpy as np

from ..annotation import Annotation
from ..arrays import Bools, Ints, build_mask
from ..codes import WordSet
from .alignment import find_rows
from .labels import Dep, Entity
from .mentions import Function, Kind
from .table import Discourse
from .topics import mark_personal_names

_NEGATIVES = WordSet("no none nobody nothing neither")
_FORMULAS = WordSet("hi hey hello thanks best regards cheers sincerely bye")


def find_singleton_candidates(discourse: Discourse, annotation: Annotation) -> Ints:
    """Return the mention rows that are entities of their own unless they are in a chain.

    A predicate, an apposition, "no ticket", a bare "Thanks", a field's label and the "week" of
    "left last week" are not. Nor is a phrase whose apposition is in a chain of `annotation`.
    """
    tokens, mentions = discourse.tokens, discourse.mentions
    is_noun = (mentions.kind == Kind.NOUN) & (mentions.function != Function.PREDICATE)
    is_noun &= (mentions.function != Function.OTHER) | (mentions.first < mentions.last)
    is_noun &= tokens.dep[mentions.head] != Dep.NPADVMOD
    is_noun &= ~_NEGATIVES.has(tokens.lower[mentions.first])
    is_coordinated_name, is_name_part = _classify_entity_spans(discourse)
    is_candidate = (is_noun | (mentions.kind == Kind.NAME) | is_coordinated_name) & ~is_name_part

    is_candidate &= ~tokens.is_field[mentions.head] | discourse.derive(mark_personal_names)
    is_candidate &= ~_FORMULAS.has(tokens.lower[mentions.head]) | (
        mentions.function < Function.APPOSITION
    )

    is_apposition = mentions.function == Function.APPOSITION
    linked_rows = find_rows(discourse, annotation.mentions)[annotation.entities >= 0]
    # The extra row takes the index -1, of a mention that the table lacks.
    is_linked = build_mask(len(mentions) + 1, linked_rows)[:-1]
    apposed_heads = tokens.head[mentions.head[is_apposition & is_linked]]
    is_candidate &= ~is_apposition & ~build_mask(len(tokens), apposed_heads)[mentions.head]
    return is_candidate.nonzero()[0]


def _classify_entity_spans(discourse: Discourse) -> tuple[Bools, Bools]:
    """Mark the coordinations that are one name, such as "Ernst & Young", and the parts of names."""
    tokens, mentions = discourse.tokens, discourse.mentions
    span_ids = np.where(tokens.entity_type != Entity.NONE, tokens.opens_entity.cumsum(), 0)
    span_id = span_ids[mentions.head]
    is_name = (mentions.kind == Kind.COORDINATION) & (span_id > 0)
    is_name &= span_id == span_ids[mentions.position]
    is_conjunct = np.isin(span_id, span_id[is_name]) & ~is_name
    is_inside = mentions.is_embedded & (span_id > 0) & (span_id == span_id[mentions.container])
    return is_name, is_conjunct | is_inside

"""Gold chains as labels on the rows of a discourse table. Only `fit` methods receive them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..annotation import Annotation, Offsets
from ..arrays import Bools, Ints, build_mask, count_earlier, scatter
from ..discourse import Discourse, Kind, Person


@dataclass(frozen=True)
class Supervision:
    """One document's gold, and how much of the document it covers."""

    annotation: Annotation
    # Whether a mention outside the chains is known to corefer with nothing.
    is_complete: bool = True
    # In a corpus like GAP, the only pronoun that is labeled.
    labeled_pronoun: Offsets | None = None


@dataclass(frozen=True)
class LabeledDiscourse:
    """A discourse table, with columns of gold over its mentions."""

    discourse: Discourse
    # The gold entity of each mention, numbered through the whole table, or -1.
    entity: Ints
    # Whether the gold determines if a link from the mention is correct.
    is_labeled: Bools
    # Whether the mention is in a document of which only one pronoun is labeled.
    is_sparse: Bools
    # Whether it is in a document in which all coreference is labeled.
    is_complete: Bools
    # For each Doc, the index of the document that it is, or is an excerpt of.
    source: Ints
    # For each Doc, its gold, and whether it is selected for training.
    golds: Sequence[Supervision]
    is_selected: Bools

    @cached_property
    def is_anaphoric(self) -> Bools:
        """Whether an earlier mention is of the same entity."""
        return (self.entity >= 0) & (count_earlier(self.entity) > 0)

    @cached_property
    def is_named(self) -> Bools:
        """Whether a name or noun, earlier or in the same sentence, is of the same entity."""
        mentions = self.discourse.mentions
        first_sentence = np.full(self.entity.max(initial=0) + 2, np.iinfo(np.intp).max)
        np.minimum.at(
            first_sentence, self.entity[mentions.is_nominal], mentions.sentence[mentions.is_nominal]
        )
        return (self.entity >= 0) & (first_sentence[self.entity] <= mentions.sentence)

    @cached_property
    def has_nominal_label(self) -> Bools:
        """`is_labeled`, restricted to the Docs whose gold has a chain with two names or nouns."""
        mentions = self.discourse.mentions
        is_marked = mentions.is_nominal & (self.entity >= 0) & ~self.is_sparse
        is_repeated = is_marked & (count_earlier(self.entity, is_marked) > 0)
        return (
            self.is_labeled & build_mask(len(self.golds), mentions.doc[is_repeated])[mentions.doc]
        )

    @property
    def has_referent_label(self) -> Bools:
        """Whether the gold determines the mention's referent, or that it has none."""
        return self.is_labeled & (self.is_named | ~self.is_sparse)

    def select_docs(self, doc_mask: Bools) -> LabeledDiscourse:
        """Return a copy with no labels outside the Docs that `doc_mask` selects."""
        is_labeled = self.is_labeled & doc_mask[self.discourse.mentions.doc]
        return replace(self, is_labeled=is_labeled, is_selected=self.is_selected & doc_mask)

    def transfer_labels(self, discourse: Discourse) -> LabeledDiscourse:
        """Return the same gold on another table of the same Docs, such as an aligned one."""
        if discourse is self.discourse:
            return self
        return replace(label_discourse(discourse, self.golds), source=self.source).select_docs(
            self.is_selected
        )

    def are_coreferent(self, anaphor: Ints, antecedent: Ints) -> Bools:
        """Return whether each pair of mention rows is one gold entity. `antecedent` may be -1."""
        is_same = self.entity[anaphor] == self.entity[antecedent]
        return is_same & (self.entity[anaphor] >= 0) & (antecedent >= 0)


def label_discourse(discourse: Discourse, golds: Sequence[Supervision]) -> LabeledDiscourse:
    """Assign each gold mention's entity to the mention with its head. `golds` has one per Doc."""
    mentions = discourse.mentions
    entity = np.full(len(mentions), -1)
    is_labeled = np.zeros(len(mentions), dtype=bool)
    bounds = mentions.doc.searchsorted(np.arange(len(golds) + 1))
    entity_count = 0
    for doc_index, (doc, gold) in enumerate(zip(discourse.docs, golds, strict=True)):
        matches = []
        for cluster in gold.annotation.clusters:
            for start, end in cluster:
                span = doc.char_span(start, end, alignment_mode="expand")
                if span is not None and (row := discourse.locate(doc_index, span)) >= 0:
                    offset_error = abs(mentions.start[row] - start) + abs(mentions.end[row] - end)
                    # A gold clause is not the pronoun that is its subject.
                    if mentions.is_nominal[row] or len(span) <= 2:
                        matches.append((offset_error, row, entity_count))
            entity_count += 1
        for _, row, entity_id in sorted(matches, reverse=True):
            entity[row] = entity_id
        rows = slice(bounds[doc_index], bounds[doc_index + 1])
        if gold.labeled_pronoun:
            is_labeled[rows] = mentions.start[rows] == gold.labeled_pronoun[0]
        else:
            is_labeled[rows] = gold.is_complete | (entity[rows] >= 0)

    is_sparse = np.array([bool(gold.labeled_pronoun) for gold in golds], dtype=bool)[mentions.doc]
    # Such a corpus marks one mention of a name; its variants are the same entity.
    variant = discourse.names.entity
    name_rows = (is_sparse & (entity >= 0) & (mentions.kind == Kind.NAME)).nonzero()[0]
    variant_entity = scatter(len(mentions), variant[name_rows], entity[name_rows])[variant]
    is_variant = build_mask(len(mentions), variant[name_rows])[variant]
    entity = np.where(is_variant & (entity < 0), variant_entity, entity)
    is_complete = np.array([gold.is_complete for gold in golds], dtype=bool)[mentions.doc]
    example = LabeledDiscourse(
        discourse,
        entity,
        is_labeled,
        is_sparse,
        is_complete & ~is_sparse,
        np.arange(len(golds)),
        golds,
        np.ones(len(golds), dtype=bool),
    )
    return replace(example, is_labeled=is_labeled & ~_mark_possible_splits(example))


def _mark_possible_splits(example: LabeledDiscourse) -> Bools:
    """Mark each "they" that starts its chain after a coordination that is in no chain.

    Corpora often label "Ann" and "Bob" but not "Ann and Bob", which is no evidence against the
    link.
    """
    mentions, pairs = example.discourse.mentions, example.discourse.pairs
    is_unmarked = (mentions.kind == Kind.COORDINATION) & (example.entity < 0)
    is_near = is_unmarked[pairs.candidate] & (pairs.sentences <= 1) & ~pairs.is_cataphoric
    follows_coordination = build_mask(len(mentions), pairs.pronoun[is_near])
    return follows_coordination & (mentions.person == Person.THEY) & ~example.is_anaphoric

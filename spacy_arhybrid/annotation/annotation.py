"""The one type for a member's result, a selector's, a file's and the gold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import isnan
from typing import Self

import numpy as np

from ..arrays import Floats, Ints, build_mask, find_roots, scatter
from .links import NO_REFERENT, LinkRow, Links
from .mentions import MentionKind, Mentions, Offsets, get_text_order

_NO_LINKS = Links.build()
_NOUN, _CLAUSE = MentionKind.NOUN.value, MentionKind.CLAUSE.value


@dataclass(frozen=True, eq=False)
class Annotation:
    """Mentions, the links between them, and the entities that follow. It knows no parser.

    The array properties have one value for each mention. The others are in character offsets,
    and so apply to an annotation of a single text.
    """

    mentions: Mentions
    links: Links
    # Each mention's entity, or -1, where a file states chains. They then override the links'.
    stated_entities: Ints | None = None
    # False where a file states only chains, so that the absence of a link is no decision.
    has_links: bool = True

    @classmethod
    def from_offsets(
        cls,
        clusters: Sequence[Sequence[Offsets]] | None = None,
        links: Iterable[LinkRow] | None = None,
        heads: Mapping[Offsets, Offsets] | None = None,
    ) -> Self:
        """Return one text's annotation. Without `clusters`, the links form the entities.

        A span that `clusters` repeats gets a row for each occurrence.
        """
        spans = [span for cluster in clusters or () for span in cluster]
        entities = [index for index, cluster in enumerate(clusters or ()) for _ in cluster]
        link_columns = _NO_LINKS
        if rows := list(links or ()):
            anaphors, antecedents, confidences, explanations, resolvers = zip(*rows, strict=True)
            in_clusters = set(spans)
            spans += [s for s in dict.fromkeys(anaphors + antecedents) if s not in in_clusters]
            indices = {span: index for index, span in enumerate(spans)}
            link_columns = Links.build(
                [indices[span] for span in anaphors],
                [indices[span] for span in antecedents],
                explanations,
                confidences,
                resolver=resolvers,
            )
        entities += [-1] * (len(spans) - len(entities))
        stated_entities = None if clusters is None else np.array(entities, np.intp)
        mentions = Mentions.from_spans(spans, heads)
        return cls(mentions, link_columns, stated_entities, has_links=links is not None)

    def with_heads(self, heads: Mapping[Offsets, Offsets]) -> Self:
        """Return the annotation with only these heads, and with mentions of unknown kind."""
        return replace(self, mentions=Mentions.from_spans(self.mentions.spans, heads))

    @cached_property
    def antecedent_indices(self) -> Ints:
        """The index of each mention's one antecedent, or -1."""
        links, rows = self.links, self.links.is_coreferent
        return scatter(len(self.mentions), links.anaphor[rows], links.antecedent[rows])

    @cached_property
    def confidences(self) -> Floats:
        """The confidence of each mention's link, or NaN."""
        confidences = np.full(len(self.mentions), np.nan)
        confidences[self.links.anaphor] = self.links.confidence
        return confidences

    @cached_property
    def non_referential_indices(self) -> Ints:
        return self.links.anaphor[self.links.antecedent == NO_REFERENT]

    @cached_property
    def root_indices(self) -> Ints:
        """The mention at which each mention's links end: itself, if it has no antecedent."""
        antecedents = self.antecedent_indices
        return find_roots(np.where(antecedents >= 0, antecedents, np.arange(len(antecedents))))

    @cached_property
    def entities(self) -> Ints:
        """An id that the mentions of one chain share; -1 for a mention in no chain."""
        if self.stated_entities is not None:
            return self.stated_entities
        roots = self.root_indices
        is_linked = build_mask(len(roots), roots[self.antecedent_indices >= 0])
        return np.where(is_linked[roots], roots, -1)

    @cached_property
    def clusters(self) -> list[list[Offsets]]:
        """The mentions of each entity, in the order of the text."""
        if self.stated_entities is None and not self.antecedents:
            return []
        return self._group_by_entity(np.lexsort((-self.mentions.end, self.mentions.start)))

    @cached_property
    def sorted_clusters(self) -> list[list[Offsets]]:
        """`clusters` in the order of corpus files and scores, with "his" before "his mother"."""
        return self._group_by_entity(np.lexsort((self.mentions.end, self.mentions.start)))

    @cached_property
    def entity_ids(self) -> dict[Offsets, int]:
        """The value of `entities` for each mention that is in a chain."""
        pairs = zip(self.mentions.spans, self.entities.tolist(), strict=True)
        return {span: entity for span, entity in pairs if entity >= 0}

    @cached_property
    def previous_mentions(self) -> dict[Offsets, Offsets]:
        """For each mention but the first of one of `sorted_clusters`, the one before it."""
        return {b: a for cluster in self.sorted_clusters for a, b in pairwise(cluster)}

    @cached_property
    def rows(self) -> list[LinkRow]:
        """The links that have an antecedent, in the order of their anaphors."""
        spans = self.mentions.spans
        columns = zip(*(column.tolist() for column in self.links.columns), strict=True)
        rows = [
            LinkRow(spans[anaphor], spans[antecedent], None if isnan(value) else value, *texts)
            for anaphor, antecedent, value, *texts in columns
            if antecedent >= 0
        ]
        return sorted(rows, key=lambda row: get_text_order(row.anaphor))

    @cached_property
    def rows_by_anaphor(self) -> dict[Offsets, LinkRow]:
        """The link of each anaphor that has exactly one antecedent."""
        rows = {row.anaphor: row for row in self.rows}
        return {anaphor: rows[anaphor] for anaphor in self.antecedents}

    @cached_property
    def antecedents(self) -> dict[Offsets, Offsets]:
        """The antecedent of each anaphor that has exactly one, in the order of `mentions`."""
        # The views that the extensions read avoid numpy, whose overhead dominates on a short text.
        anaphors, spans = self.links.anaphor.tolist(), self.mentions.spans
        if len(set(anaphors)) < len(anaphors):
            return self._map_to_offsets(self.antecedent_indices)
        pairs = sorted(zip(anaphors, self.links.antecedent.tolist(), strict=True))
        return {spans[anaphor]: spans[other] for anaphor, other in pairs if other >= 0}

    @cached_property
    def roots(self) -> dict[Offsets, Offsets]:
        return self._map_to_offsets(self.root_indices)

    @cached_property
    def referents(self) -> dict[Offsets, Offsets]:
        """For each pronoun that has one, the first noun phrase or name that its links lead to."""
        antecedents, kinds = self.antecedents, self.kinds
        # Where each pronoun's links leave the pronouns, or end.
        ends: dict[Offsets, Offsets] = {}
        pronouns = [anaphor for anaphor in antecedents if kinds[anaphor] < _NOUN]
        for pronoun in pronouns:
            path, end = [], pronoun
            while end not in ends and end in antecedents and kinds[end] < _NOUN:
                path.append(end)
                end = antecedents[end]
            ends.update(dict.fromkeys(path, ends.get(end, end)))
        return {p: ends[p] for p in pronouns if _NOUN <= kinds[ends[p]] != _CLAUSE}

    @cached_property
    def split_antecedents(self) -> dict[Offsets, list[Offsets]]:
        """The antecedents of each anaphor that has several, in the order of the text."""
        links, spans = self.links, self.mentions.spans
        parts: dict[Offsets, list[Offsets]] = {}
        for row in ((links.antecedent >= 0) & ~links.is_coreferent).nonzero()[0].tolist():
            parts.setdefault(spans[links.anaphor[row]], []).append(spans[links.antecedent[row]])
        return {anaphor: sorted(antecedents) for anaphor, antecedents in parts.items()}

    @cached_property
    def split_referents(self) -> dict[Offsets, list[Offsets]]:
        """The referents of each pronoun whose links lead to a split antecedent, in text order.

        A part that is a pronoun is replaced by its own referents, if it has any.
        """
        referents: dict[Offsets, list[Offsets]] = {}
        if not self.split_antecedents:
            return referents
        for anaphor, parts in sorted(self.split_antecedents.items()):
            if self.kinds[anaphor] < MentionKind.NOUN:
                phrases = (
                    referents.get(self.roots[part]) or [self.referents.get(part, part)]
                    if self.kinds[part] < MentionKind.NOUN
                    else [part]
                    for part in parts
                )
                referents[anaphor] = sorted({phrase for group in phrases for phrase in group})
        return {
            pronoun: referents[root]
            for pronoun, root in self.roots.items()
            if root in referents
            and self.kinds[pronoun] < MentionKind.NOUN
            and pronoun not in self.referents
        }

    def get_referents(self, pronoun: Offsets) -> list[Offsets]:
        """Return all that `pronoun` stands for: no mention, one, or the parts of a plural."""
        referent = self.referents.get(pronoun)
        return [referent] if referent else self.split_referents.get(pronoun, [])

    @cached_property
    def kinds(self) -> dict[Offsets, int]:
        """Each mention's `MentionKind`."""
        return dict(zip(self.mentions.spans, self.mentions.kind.tolist(), strict=True))

    @cached_property
    def main_mentions(self) -> list[Offsets]:
        """For each of `clusters`, the mention that names it best; of equals, the first."""
        ranks = dict(zip(self.mentions.spans, self.mentions.name_rank.tolist(), strict=True))
        return [max(cluster, key=ranks.__getitem__) for cluster in self.clusters]

    def _group_by_entity(self, order: Ints) -> list[list[Offsets]]:
        spans, entities = self.mentions.spans, self.entities.tolist()
        clusters: dict[int, list[Offsets]] = {}
        for index in order.tolist():
            if entities[index] >= 0:
                clusters.setdefault(entities[index], []).append(spans[index])
        return list(clusters.values())

    def _map_to_offsets(self, targets: Ints) -> dict[Offsets, Offsets]:
        spans = self.mentions.spans
        pairs = zip(spans, targets.tolist(), strict=True)
        return {span: spans[target] for span, target in pairs if target >= 0}


def concatenate_annotations(
    parts: Sequence[Annotation], doc_offsets: Iterable[int] | None = None
) -> Annotation:
    """Return all parts' mentions and links. `doc_offsets` are added to their indices of texts."""
    mentions, links, mention_count = [], [], 0
    for part, doc_offset in zip(parts, doc_offsets or [0] * len(parts), strict=True):
        mentions.append(replace(part.mentions, doc=part.mentions.doc + doc_offset))
        links.append(part.links.reindex(mention_count + np.arange(len(part.mentions))))
        mention_count += len(part.mentions)
    return Annotation(Mentions.concatenate(mentions), Links.concatenate(links))

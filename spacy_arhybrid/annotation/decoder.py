"""The cluster decoder: from candidate links to an annotation whose chains are consistent."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..arrays import Bools, build_mask
from .annotation import Annotation
from .links import Links
from .mentions import Mentions


class ChainConstraints(Protocol):
    """What is known of each cluster during one decoding. A cluster's id is its root mention."""

    def try_merge(self, cluster: int, target: int) -> bool:
        """Merge `cluster` into `target` and return True, unless they cannot be one entity."""


def decode_links(
    mentions: Mentions, ranked_links: Sequence[Links], constraints: ChainConstraints | None = None
) -> Annotation:
    """Return the annotation of those links that keep the constraints, tried in order.

    An anaphor takes its links from one of `ranked_links` only, links form no cycle, and no chain
    breaks `constraints`. A link to NO_REFERENT stays only if its anaphor gets no antecedent.
    """
    if len(ranked_links) == 1 and constraints is None:
        annotation = Annotation(mentions, ranked_links[0])
        # Links that all lead backward form no cycle. Otherwise, the path from a mention on a
        # cycle ends at a mention that still has an antecedent.
        if (ranked_links[0].antecedent < ranked_links[0].anaphor).all() or (
            annotation.antecedent_indices[annotation.root_indices].max() < 0
        ):
            return annotation
    links = Links.concatenate(ranked_links)
    is_kept = _select_links(len(mentions), ranked_links, constraints)
    is_linked = build_mask(len(mentions), links.anaphor[is_kept])
    unlinked_rows = (~is_linked[links.anaphor] & (links.antecedent < 0)).nonzero()[0]
    is_kept[unlinked_rows[np.unique(links.anaphor[unlinked_rows], return_index=True)[1]]] = True
    return Annotation(mentions, links.take(is_kept))


def merge_annotations(ranked: Sequence[Annotation]) -> Annotation:
    """Decode annotations of one text together. Mentions with the same offsets are one."""
    mentions, indices = Mentions.concatenate([a.mentions for a in ranked]).merge_duplicates()
    parts = np.split(indices, np.cumsum([len(annotation.mentions) for annotation in ranked[:-1]]))
    return decode_links(mentions, [a.links.reindex(p) for a, p in zip(ranked, parts, strict=True)])


def find_cluster(parents: list[int], index: int) -> int:
    """Return the root of `index` in the disjoint-set forest `parents`, and halve its path."""
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


def _select_links(
    mention_count: int, ranked_links: Sequence[Links], constraints: ChainConstraints | None
) -> Bools:
    """Return, over the concatenated links, which of those with an antecedent are accepted."""
    parents = list(range(mention_count))
    source_ranks: dict[int, int] = {}
    decisions = []
    for rank, links in enumerate(ranked_links):
        columns = links.anaphor.tolist(), links.antecedent.tolist(), links.is_coreferent.tolist()
        for anaphor, antecedent, is_coreferent in zip(*columns, strict=True):
            is_accepted = antecedent >= 0 and source_ranks.get(anaphor, rank) == rank
            if is_accepted and is_coreferent:
                cluster = find_cluster(parents, anaphor)
                other_cluster = find_cluster(parents, antecedent)
                is_accepted = cluster != other_cluster and (
                    constraints is None or constraints.try_merge(cluster, other_cluster)
                )
                if is_accepted:
                    parents[cluster] = other_cluster
            if is_accepted:
                source_ranks[anaphor] = rank
            decisions.append(is_accepted)
    return np.array(decisions, dtype=bool)

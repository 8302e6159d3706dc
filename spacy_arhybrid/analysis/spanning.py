"""Martschat & Strube's errors: edges of one side's spanning trees that the other side lacks.

An entity is a complete graph over its mentions, but an error depends only on whether a mention
has an earlier one in its part of the partition. So one pass over a chain finds them all.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum

from ..annotation import Annotation, Offsets
from ..annotation.decoder import find_cluster

# An anaphor and its antecedent.
Edge = tuple[Offsets, Offsets]


class Tree(StrEnum):
    """How the parts of a split entity are joined."""

    ACCESSIBILITY = "accessibility"
    CLOSEST = "closest"


def _find_part_starts(chain: list[Offsets], other_entities: Mapping[Offsets, int]) -> list[int]:
    """Return the positions, after the first, where a new part of the partition begins."""
    seen, starts = set(), []
    for index, mention in enumerate(chain):
        entity = other_entities.get(mention)
        if index and (entity is None or entity not in seen):
            starts.append(index)
        seen.add(entity)
    return starts


def find_tree_errors(
    chains: list[list[Offsets]],
    other_entities: Mapping[Offsets, int],
    get_type: Callable[[Offsets], str] | None = None,
) -> Iterator[Edge]:
    """Yield the edges that join the parts into which `other_entities` splits each chain.

    In the closest tree, a part joins the previous mention. `get_type` selects the accessibility
    tree, in which a mention that is no pronoun joins the closest name, or else the closest noun.
    """
    for chain in chains:
        latest: dict[str, Offsets] = {}
        previous_index = 0
        for index in _find_part_starts(chain, other_entities):
            antecedent = chain[index - 1]
            if get_type and get_type(chain[index]) not in ("pronoun", "demonstrative"):
                latest.update((get_type(m), m) for m in chain[previous_index:index])
                previous_index = index
                antecedent = latest.get("name") or latest.get("noun") or antecedent
            yield chain[index], antecedent


def find_link_errors(
    annotation: Annotation, other_entities: Mapping[Offsets, int]
) -> Iterator[Edge]:
    """Yield the links of `annotation` that join the parts into which `other_entities` splits it.

    There are as many as `find_tree_errors` finds for the same chains. Where the links leave a
    chain in pieces, each piece joins the mention before it.
    """
    entity_ids = annotation.entity_ids
    # The mentions of one part start as one cluster.
    part_indices: dict[object, int] = {}
    indices = {
        mention: part_indices.setdefault(
            (entity, other_entities.get(mention, mention)), len(part_indices)
        )
        for mention, entity in entity_ids.items()
    }
    parents = list(part_indices.values())
    edges = [row[:2] for row in annotation.rows] + list(annotation.previous_mentions.items())
    for anaphor, antecedent in edges:
        if anaphor not in entity_ids or entity_ids[anaphor] != entity_ids.get(antecedent):
            continue
        root = find_cluster(parents, indices[anaphor])
        other_root = find_cluster(parents, indices[antecedent])
        if root != other_root:
            parents[root] = other_root
            yield anaphor, antecedent

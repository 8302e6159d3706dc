"""The `SplitAnte` attribute: `e1<e3,e2<e3` says that entity e3 consists of e1 and e2.

The format relates entities. An `Annotation` relates mentions: the anaphor that has the attribute,
and the closest preceding mention of each part.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..document import CorpusError, Document, Offsets


class SplitRelation(NamedTuple):
    part_id: str
    entity_id: str
    # The index of the node that has the attribute.
    node_index: int
    location: str


def parse_split_relations(value: str, node_index: int, location: str) -> list[SplitRelation]:
    pairs = [relation.split("<") for relation in value.split(",")]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise CorpusError(f"{location}: expected SplitAnte=e1<e3,e2<e3, and found {value!r:.60}.")
    return [SplitRelation(part, entity, node_index, location) for part, entity in pairs]


def find_split_antecedents(
    document: Document,
    relations: Iterable[SplitRelation],
    chains: Mapping[str, Sequence[Offsets]],
    nodes: Sequence[Offsets | None],
) -> dict[Offsets, tuple[Offsets, ...]]:
    """Return each anaphor's antecedents. `chains` maps an entity id to its sorted mentions."""
    relations_by_entity: dict[str, list[SplitRelation]] = {}
    for relation in relations:
        relations_by_entity.setdefault(relation.entity_id, []).append(relation)
    split_antecedents = {}
    for entity_id, entity_relations in relations_by_entity.items():
        first = entity_relations[0]
        part_ids = {relation.part_id for relation in entity_relations}
        if (
            len(part_ids) < 2
            or entity_id in part_ids
            or not chains.keys() >= {entity_id, *part_ids}
        ):
            document.add_repair(
                "a SplitAnte without two other entities that have mentions was ignored",
                first.location,
            )
            continue
        mentions, node = chains[entity_id], nodes[first.node_index]
        anaphor = next((m for m in mentions if node and m[0] == node[0]), mentions[0])
        parts = (chains[id][max(bisect_left(chains[id], anaphor) - 1, 0)] for id in part_ids)
        split_antecedents[anaphor] = tuple(sorted(parts))
    return split_antecedents


def list_entities(document: Document) -> list[list[Offsets]]:
    """Return the chains, and a singleton for each other mention that a `SplitAnte` must name."""
    splits = document.split_antecedents
    mentions = {mention for anaphor, parts in splits.items() for mention in (anaphor, *parts)}
    unchained = sorted(mentions - document.annotation.entity_ids.keys())
    return [*document.clusters, *([mention] for mention in unchained)]


def format_split_relations(
    document: Document, entity_ids: Mapping[Offsets, str]
) -> dict[Offsets, str]:
    """Return the attribute's value by anaphor. The format allows one for each entity."""
    values: dict[str, tuple[Offsets, str]] = {}
    for anaphor, parts in document.split_antecedents.items():
        entity_id = entity_ids[anaphor]
        part_ids = dict.fromkeys(entity_ids[part] for part in parts)
        if len(part_ids) > 1 and entity_id not in part_ids:
            value = ",".join(f"{part_id}<{entity_id}" for part_id in part_ids)
            values.setdefault(entity_id, (anaphor, value))
    return dict(values.values())

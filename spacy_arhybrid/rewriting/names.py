"""Finds the name of a mention's entity, and the probability that it is the correct one."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from ..annotation import Annotation, LinkRow, MentionKind, Offsets


class NamePath(NamedTuple):
    """The most probable path of links from a mention to a name."""

    name: Offsets
    # The product of the links' confidences.
    certainty: float
    # The first link; None if the mention is the name.
    link: LinkRow | None


def get_confidence(link: LinkRow) -> float:
    """Release 0.1.0 stored some links without a confidence. Such a Doc keeps its rewritten text."""
    return 1.0 if link.confidence is None else link.confidence


def list_names(annotation: Annotation) -> list[Offsets]:
    return [span for span, kind in annotation.kinds.items() if kind == MentionKind.NAME]


def find_name_paths(
    annotation: Annotation, names: Iterable[Offsets] | None = None, *, is_directed: bool = True
) -> dict[Offsets, NamePath]:
    """Return the path of each mention that has one to any of `names`, by default all names.

    With `is_directed`, a path runs only from anaphors to antecedents. Otherwise it also finds a
    name that follows a description. This is Dijkstra's algorithm, started from all names at once.
    """
    neighbors: dict[Offsets, list[tuple[Offsets, LinkRow]]] = defaultdict(list)
    for link in annotation.rows_by_anaphor.values():
        neighbors[link.antecedent].append((link.anaphor, link))
        if not is_directed:
            neighbors[link.anaphor].append((link.antecedent, link))
    sources = list_names(annotation) if names is None else names
    paths = {name: NamePath(name, 1.0, None) for name in sources}
    queue: list[tuple[float, Offsets, NamePath]] = []

    def push_neighbors(mention: Offsets, path: NamePath) -> None:
        for neighbor, link in neighbors.get(mention, ()):
            if neighbor not in paths:
                certainty = path.certainty * get_confidence(link)
                heappush(queue, (-certainty, neighbor, NamePath(path.name, certainty, link)))

    for name, path in paths.items():
        push_neighbors(name, path)
    while queue:
        _, mention, path = heappop(queue)
        if mention not in paths:
            paths[mention] = path
            push_neighbors(mention, path)
    return paths

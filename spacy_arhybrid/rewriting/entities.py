"""The entities that each chunk of a Doc mentions."""

from bisect import bisect_left
from operator import itemgetter
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation import MentionKind, Offsets, get_span
from ..discourse.chains import Chain, read_chains
from ..discourse.grammar.phrases import is_date
from .choices import find_uncertain_mentions, require_resolution


class ChunkEntity(NamedTuple):
    chain: Chain
    # Its mentions in the chunk.
    mentions: list[Offsets]
    # Whether the Doc has a proper name for it, other than a date.
    is_named: bool


class EntityIndex:
    """The mentions of a Doc's chains by offset, without those whose link is below the threshold."""

    def __init__(self, doc: Doc, threshold: float | None = None) -> None:
        resolution = require_resolution(doc, threshold)
        annotation, uncertain = (
            resolution.annotation,
            find_uncertain_mentions(resolution, threshold),
        )
        self._chains = read_chains(doc)
        self._is_named = [
            any(
                annotation.kinds[mention] == MentionKind.NAME
                and not is_date(get_span(doc, mention).root)
                for mention in cluster
            )
            for cluster in annotation.clusters
        ]
        # A noun phrase that occurs once says nothing that the chunk's own text does not.
        indices = {
            mention: index
            for index, cluster in enumerate(annotation.clusters)
            if len(cluster) > 1 or self._is_named[index]
            for mention in cluster
        }
        rows = list(indices.items())
        rows += [
            (pronoun, indices[part])
            for pronoun, parts in annotation.split_referents.items()
            for part in parts
            if part in indices
        ]
        self._rows = sorted(
            (*mention, index) for mention, index in rows if mention not in uncertain
        )

    def find_entities(self, start: int, end: int) -> list[ChunkEntity]:
        """Return the entities with a mention that starts in `start:end`, in that order."""
        low, high = (bisect_left(self._rows, i, key=itemgetter(0)) for i in (start, end))
        mentions: dict[int, list[Offsets]] = {}
        for mention_start, mention_end, index in self._rows[low:high]:
            mentions.setdefault(index, []).append((mention_start, mention_end))
        return [
            ChunkEntity(self._chains[index], spans, self._is_named[index])
            for index, spans in mentions.items()
            if self._chains[index].name is not None
        ]

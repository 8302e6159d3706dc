"""Coreference metrics, as counts that add up exactly across documents and shards."""

from .chains import count, count_chains
from .counts import LABELS, Counts, Tally
from .gap import GapCounts, count_gap
from .matching import Matching, match_mentions, needs_trees

__all__ = [
    "LABELS",
    "Counts",
    "GapCounts",
    "Matching",
    "Tally",
    "count",
    "count_chains",
    "count_gap",
    "match_mentions",
    "needs_trees",
]

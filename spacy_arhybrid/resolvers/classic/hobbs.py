"""Hobbs (1978), "Resolving pronoun references": the naive search of the parse trees.

The search climbs from the pronoun through each NP and S above it, looking breadth-first and from
left to right, then goes through the earlier sentences. The first candidate that agrees wins.

Departures from the paper:
- It runs over dependency trees; `discourse.search_order` says how.
- The shared binding filter applies too, as in Lappin & Leass's (1994) version. It lets the search
  take reflexives, which Hobbs left out, and he had no filter for pleonastic "it" either.
- Step 6 proposes a noun only when the pronoun is in a clause that modifies it.
- It sees only the pronoun's candidates in `Discourse.pairs`, a bounded number.
"""

from functools import lru_cache

import numpy as np

from ...arrays import Ints, mark_run_starts
from ...discourse import Discourse
from ...discourse.descriptions.search_order import Step, compute_search_order
from ..base import CandidateFilter
from .base import ChosenPairs, ClassicResolver

_STEP_DESCRIPTIONS = {
    Step.FIRST_NODE: "left of the pronoun, under the first NP or S above it",
    Step.NODE_ITSELF: "the NP that holds the pronoun",
    Step.LEFT: "left of the path, under a higher NP or S",
    Step.RIGHT: "right of the path, under a higher S",
}


class Hobbs(ClassicResolver):
    allows_cataphora = True

    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        mentions, pairs = discourse.mentions, discourse.pairs
        step, climbs, depth = compute_search_order(discourse, rows)
        candidate, sentences = pairs.candidate[rows], pairs.sentences[rows]
        is_ahead = pairs.is_cataphoric[rows]
        binds = mentions.is_reflexive[pairs.pronoun[rows]] & ~is_ahead & (step == Step.NEVER)
        step = np.where(binds, Step.FIRST_NODE, step)
        is_skipped = step == Step.NEVER
        filters[rows[is_skipped & is_ahead]] = CandidateFilter.OUTSIDE_WINDOW.value
        filters[rows[is_skipped & ~is_ahead]] = CandidateFilter.BOUND.value

        # A coordination comes before its first conjunct, whose head it shares.
        keys = (-candidate, mentions.head[candidate], depth, step, climbs, sentences)
        order = np.lexsort((*keys, pairs.owner[rows]))
        order = order[~is_skipped[order]]
        first = order[mark_run_starts(pairs.owner[rows[order]])]
        return rows[first], list(
            map(_format_explanation, step[first].tolist(), sentences[first].tolist(), strict=True)
        )


@lru_cache(maxsize=256)
def _format_explanation(step: int, sentences: int) -> str:
    location = "the sentence before" if sentences == 1 else f"the tree {sentences} sentences back"
    return f"step {step}: {_STEP_DESCRIPTIONS.get(step, f'first in {location}')}"

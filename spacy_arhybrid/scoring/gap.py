"""GAP's F1 and bias, as in its official scorer: two decisions for each pronoun."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..corpora import Document
from ..corpora.gap import get_answers
from ..pronouns import THIRD_PERSON
from .counts import Tally, compute_prf

_EMPTY_TALLY = Tally()


@dataclass(frozen=True)
class GapCounts:
    """Add these with `+`, or with `sum(counts, GapCounts())`."""

    overall: Tally = _EMPTY_TALLY
    feminine: Tally = _EMPTY_TALLY
    masculine: Tally = _EMPTY_TALLY

    def __add__(self, other: GapCounts) -> GapCounts:
        return GapCounts(*map(Tally.add, vars(self).values(), vars(other).values(), strict=True))

    def scores(self) -> dict[str, Any]:
        """Return `r`, `p` and `f` by group, and `bias`: feminine F1 over masculine, or None."""
        scores = {
            group: dict(zip("rpf", compute_prf(np.array(tally)).tolist(), strict=True))
            for group, tally in vars(self).items()
        }
        feminine, masculine = scores["feminine"]["f"], scores["masculine"]["f"]
        return {**scores, "bias": feminine / masculine if feminine and masculine else None}


def count_gap(gold: Document, system: Document) -> GapCounts:
    """Return the counts for one GAP row. A missing answer is always a false negative."""
    if gold.gap is None:
        return GapCounts()
    decisions = list(zip(gold.gap.answers, get_answers(system, gold.gap), strict=True))
    correct_count = decisions.count((True, True))
    expected_count = sum(truth or answer is None for truth, answer in decisions)
    predicted_count = sum(answer is True for _, answer in decisions)
    tally = Tally(correct_count, expected_count, correct_count, predicted_count)
    pronoun = gold.get_text(gold.gap.pronoun).lower()
    return GapCounts(
        tally,
        tally if pronoun in THIRD_PERSON["she"] else _EMPTY_TALLY,
        tally if pronoun in THIRD_PERSON["he"] else _EMPTY_TALLY,
    )

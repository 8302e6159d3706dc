"""Barbu's measures and entity accuracy, from counts that add up across documents and shards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..corpora import Document
from .gold import GoldIndex
from .measures import PRONOUN_MEASURES, RELEASED_ALIAS
from .outcomes import Outcome, evaluate_pronouns
from .table import Rate

TARGET_PRECISION = 0.9
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class PronounCounts:
    """Add these with `+`, or with `sum(counts, PronounCounts())`."""

    totals: Counter[str] = field(default_factory=Counter)
    # Referents by (confidence to three decimals, correct, counted in entity accuracy).
    confidences: Counter[tuple[float, bool, bool]] = field(default_factory=Counter)

    @classmethod
    def from_outcomes(cls, outcomes: Iterable[Outcome]) -> PronounCounts:
        counts = cls()
        totals = counts.totals
        for outcome in outcomes:
            totals["anaphors"] += outcome.expected is not None
            totals["named"] += outcome.is_named
            totals["identified"] += outcome.expected is not None or outcome.link is not None
            if outcome.link is None:
                continue
            totals["links"] += 1
            totals["links_right"] += outcome.is_correct
            totals["anaphors_right"] += outcome.is_correct and outcome.expected is not None
            if not outcome.has_referent:
                continue
            totals["referents"] += 1
            totals["referents_right"] += outcome.is_referent_correct
            totals["named_right"] += outcome.is_referent_correct and outcome.is_named
            if outcome.link.confidence is not None:
                confidence = round(outcome.link.confidence, 3)
                counts.confidences[confidence, outcome.is_referent_correct, outcome.is_named] += 1
        return cls(+totals, counts.confidences)

    def __add__(self, other: PronounCounts) -> PronounCounts:
        return PronounCounts(self.totals + other.totals, self.confidences + other.confidences)

    def get_fraction(self, measure: str) -> tuple[int, int]:
        """Return the numerator and denominator of one of `PRONOUN_MEASURES`."""
        *_, numerator, denominator = PRONOUN_MEASURES[measure]
        get_total = self.totals.__getitem__
        return sum(map(get_total, numerator)), sum(map(get_total, denominator))

    def get_rate(self, measure: str) -> Rate:
        """Return `measure` with its number of cases. F, being a mean of two, has none."""
        rate = Rate.from_counts(*self.get_fraction(measure))
        return Rate(rate.value) if measure == "f" else rate

    def scores(self) -> dict[str, float]:
        """Return each measure as a fraction, 0 if it has no cases, and the number of anaphors.

        The `CONFIDENCE_MEASURES` are there when every referent has a confidence.
        """
        scores = {measure: self.get_rate(measure).value or 0.0 for measure in PRONOUN_MEASURES}
        return {**scores, **self.compute_confidence_scores(), "anaphors": self.totals["anaphors"]}

    def compute_confidence_scores(self) -> dict[str, float]:
        """Return the `CONFIDENCE_MEASURES`, or nothing if a referent has no confidence."""
        if not self.confidences or self.confidences.total() < self.totals["referents"]:
            return {}
        descending = sorted(self.confidences.items(), reverse=True)
        confidence, correct, named, counts = np.array([(*key, n) for key, n in descending]).T
        # A threshold cannot separate referents of equal confidence, so only whole ties are kept.
        is_last_of_tie = np.append(confidence[1:] != confidence[:-1], True)
        kept, kept_correct, kept_named, excess = (
            np.append(0, (counts * value).cumsum()[is_last_of_tie])
            for value in (1, correct, correct * named, confidence - correct)
        )
        named_count = kept_named[kept_correct >= TARGET_PRECISION * kept][-1]
        by_bin = np.diff(np.interp(np.linspace(0, kept[-1], CALIBRATION_BINS + 1), kept, excess))
        entity_at_90 = float(named_count / max(self.totals["named"], 1))
        return {
            "entity_at_90": entity_at_90,
            RELEASED_ALIAS: entity_at_90,
            "calibration": float(np.abs(by_bin).sum() / kept[-1]),
        }


def count_pronouns(gold: Document, system: Document) -> PronounCounts:
    """Return the counts for one document. Both sides' offsets are in the gold's text."""
    return PronounCounts.from_outcomes(evaluate_pronouns(GoldIndex(gold), system))

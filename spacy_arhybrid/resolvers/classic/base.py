"""The base of the classic methods: filter a pronoun's candidates, then choose among the rest.

The papers take gender and number as given. A lexicon is uncertain, so this filter departs from all
of them in one way: it removes most weak agreement matches if there is a firm one.
"""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from ...annotation import Annotation
from ...arrays import Bools, Ints, build_mask, mark_run_starts
from ...discourse import Discourse, Function, Person
from ...discourse.descriptions.indicators import Indicators
from ..base import CandidateFilter, Resolver

# The chosen rows of `Discourse.pairs`, in order, and the explanation of each.
type ChosenPairs = tuple[Ints, list[str]]


class ClassicResolver(Resolver):
    """Skips pleonastic "it", and filters candidates by distance, agreement and binding."""

    # The maximum distance in sentences. None: no limit but that of `Discourse.pairs`.
    window: ClassVar[int | None] = None
    allows_cataphora: ClassVar[bool] = False

    @abstractmethod
    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        """Choose among the admitted pairs `rows`, and record further exclusions in `filters`."""

    def resolve(self, discourse: Discourse) -> Annotation:
        pronouns = discourse.pronouns
        if not len(pronouns):
            return discourse.annotate()
        rows, explanations = pronouns[:0], list[str]()
        if discourse.pairs.agrees.any():
            rows, explanations = self._choose_admitted(discourse, self._apply_filters(discourse))
        return discourse.annotate(
            discourse.pairs.pronoun[rows],
            discourse.pairs.candidate[rows],
            explanations,
            non_referential=pronouns[discourse.pleonastic[pronouns]],
        )

    def filter_candidates(self, discourse: Discourse) -> Ints:
        filters = self._apply_filters(discourse)
        self._choose_admitted(discourse, filters)
        return filters

    def find_admitted_pairs(self, discourse: Discourse) -> Ints:
        """Return the rows of the pairs that pass the filters and whose pronoun is referential."""
        return _select_admitted(discourse, self._apply_filters(discourse))

    def _choose_admitted(self, discourse: Discourse, filters: Ints) -> ChosenPairs:
        rows = _select_admitted(discourse, filters)
        return self.choose_pairs(discourse, rows, filters) if len(rows) else (rows, [])

    def _apply_filters(self, discourse: Discourse) -> Ints:
        pairs = discourse.pairs
        filters = np.zeros(len(pairs), dtype=np.int8)
        filters[pairs.is_disjoint] = CandidateFilter.BOUND.value
        filters[~pairs.agrees] = CandidateFilter.DISAGREES.value
        if self.window is not None:
            filters[pairs.sentences > self.window] = CandidateFilter.OUTSIDE_WINDOW.value
        if not self.allows_cataphora:
            filters[pairs.is_cataphoric] = CandidateFilter.OUTSIDE_WINDOW.value
        filters[_mark_weak_matches(discourse, filters == 0)] = CandidateFilter.DISAGREES.value
        return filters


def _mark_weak_matches(discourse: Discourse, is_admitted: Bools) -> Bools:
    """Mark non-subject weak matches for "he", "she" and "they" if a firm match precedes."""
    mentions, pairs = discourse.mentions, discourse.pairs
    is_firm = discourse.derive(Indicators).agrees_firmly
    firm_pronouns = pairs.pronoun[is_admitted & is_firm & ~pairs.is_cataphoric]
    has_firm = build_mask(len(mentions), firm_pronouns) & (mentions.person != Person.IT)
    is_weak = ~is_firm & (mentions.function[pairs.candidate] != Function.SUBJECT)
    return is_admitted & is_weak & has_firm[pairs.pronoun]


def _select_admitted(discourse: Discourse, filters: Ints) -> Ints:
    return ((filters == 0) & ~discourse.pleonastic[discourse.pairs.pronoun]).nonzero()[0]


def group_by_pronoun(discourse: Discourse, rows: Ints) -> list[tuple[int, int, int]]:
    """Return each pronoun of the pairs `rows`, with the start and end of its run in `rows`."""
    pronoun = discourse.pairs.pronoun[rows]
    starts = mark_run_starts(pronoun).nonzero()[0].tolist()
    return list(zip(pronoun[starts].tolist(), starts, [*starts[1:], len(rows)], strict=True))


def find_coarguments(discourse: Discourse) -> dict[int, list[int]]:
    """Return, for each non-reflexive pronoun, the coarguments that binding excludes.

    A method that builds chains excludes the rest of their chains too.
    """
    pairs = discourse.pairs
    rows = (pairs.is_disjoint & pairs.agrees & pairs.is_local).nonzero()[0]
    excluded: dict[int, list[int]] = {}
    for pronoun, candidate in zip(
        pairs.pronoun[rows].tolist(), pairs.candidate[rows].tolist(), strict=True
    ):
        excluded.setdefault(pronoun, []).append(candidate)
    return excluded

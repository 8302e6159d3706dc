"""Mitkov (1998), "Robust pronoun resolution with limited knowledge", with MARS's additions (2002).

Each indicator adds to or takes from a candidate's score, and the highest sum wins. A tie goes to
immediate reference, then collocation, then an indicating verb, then the nearest candidate.

Departures from the papers:
- From MARS come pronouns as candidates, syntactic parallelism, frequent candidates, obliqueness,
  sequential instructions and the binding filter. MARS drops givenness for obliqueness; both stay.
- Every candidate in the pronoun's own sentence gets the score of the previous clause.
- Names count as definite. Reiteration counts shared heads and name variants, but no synonyms.
- Terms are the nouns that the Doc repeats most, as there is no term bank or corpus for TF-IDF.
- Collocations of "be", "have" and "do" do not count.
"""

from functools import lru_cache

import numpy as np

from ...arrays import Ints, find_best_rows
from ...codes import build_lookup_table
from ...discourse import Discourse, Function
from ...discourse.descriptions.indicators import Indicators
from .base import ChosenPairs, ClassicResolver

_OBLIQUENESS = build_lookup_table(
    {Function.SUBJECT: 2, Function.OBJECT: 1, Function.INDIRECT: 0, Function.OBLIQUE: 0}, -1
)


class Mitkov(ClassicResolver):
    window = 2

    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        scores = compute_indicator_scores(discourse, rows)
        table = np.array(list(scores.values()), dtype=np.int8)
        rank = table.sum(axis=0)
        # Each tie-breaker is appended to the rank as a less significant bit.
        for name in ("immediate reference", "collocation", "indicating verb"):
            rank = 2 * rank + (scores[name] > 0)
        best = find_best_rows(discourse.pairs.owner[rows], rank)
        names = tuple(scores)
        return rows[best], [
            _format_explanation(names, *column) for column in table[:, best].T.tolist()
        ]


def compute_indicator_scores(discourse: Discourse, rows: Ints) -> dict[str, Ints]:
    """Return each indicator's score for the candidate pairs at the indices `rows`."""
    mentions, pairs, indicators = discourse.mentions, discourse.pairs, discourse.derive(Indicators)
    candidate, sentences = pairs.candidate[rows], pairs.sentences[rows]
    function = mentions.function[candidate]
    return {
        "distance": 2 - sentences,
        "obliqueness": _OBLIQUENESS[function],
        "indefinite": -1 * indicators.is_indefinite[candidate],
        "givenness": 1 * (indicators.is_given[candidate] & (sentences > 0)),
        "indicating verb": 1 * indicators.follows_indicating_verb[candidate],
        "reiteration": np.minimum(indicators.repeats[candidate], 2),
        "heading": 1 * indicators.is_in_heading[candidate],
        "prepositional": -1 * (mentions.preposition[candidate] >= 0),
        "collocation": 2 * indicators.is_collocated[rows],
        "immediate reference": 2 * indicators.is_immediate_reference[rows],
        "sequential instructions": 2 * indicators.is_sequential[rows],
        "term": 1 * indicators.is_term[candidate],
        "frequent": 1 * indicators.is_frequent[candidate],
        "pronoun": 1 * ~mentions.is_nominal[candidate],
        "parallelism": 1 * (function == mentions.function[pairs.pronoun[rows]]),
    }


@lru_cache(maxsize=4096)
def _format_explanation(names: tuple[str, ...], *scores: int) -> str:
    parts = [f"{name} {score:+}" for name, score in zip(names, scores, strict=True) if score]
    return f"score {sum(scores)}: {', '.join(parts) or 'no indicator applies'}"

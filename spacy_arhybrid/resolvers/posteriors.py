"""From probabilities of links to probabilities of referents, and to links that agree with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

# The columns of `none`: a referent that no earlier phrase names, and no referent at all.
UNNAMED, NON_REFERENTIAL = range(2)
MIN_PROBABILITY = 0.01
# A missed referent loses more than a doubtful one, whose confidence shows the doubt. So a named
# entity wins with this share of the probability of none, unless the pronoun refers to nothing.
NAMED_ODDS = 0.12

# A pronoun's probable links: the candidate, that candidate's entity, and the probability.
type CandidateLinks = Sequence[tuple[int, int, float]]


@dataclass(frozen=True)
class Posteriors:
    """One row for each pronoun. A chain of pronouns alone is the entity of its first pronoun."""

    # The probability of each entity. What is missing from 1 is that of referring to nothing.
    distributions: list[dict[int, float]]
    entity: Ints
    confidence: Floats
    # The mention to link to, or -1.
    antecedent: Ints


def propagate_probabilities(
    pronouns: Sequence[int],
    links: Sequence[CandidateLinks],
    none: Floats,
    named_odds: float = NAMED_ODDS,
) -> Posteriors:
    """Carry each pronoun's probabilities along its links, and sum them by entity."""
    distributions: dict[int, dict[int, float]] = {}
    entities: dict[int, int] = {}
    # The latest phrase through which each entity was reached.
    phrases: dict[int, int] = {}
    antecedents, confidences = [], []
    for pronoun, candidates, (unnamed, empty) in zip(pronouns, links, none.tolist(), strict=True):
        masses = {pronoun: unnamed}
        for candidate, entity, probability in candidates:
            if candidate in distributions:
                for entity, mass in distributions[candidate].items():
                    masses[entity] = masses.get(entity, 0.0) + probability * mass
            else:
                masses[entity] = masses.get(entity, 0.0) + probability
                phrases[entity] = candidate
        distributions[pronoun] = masses = {e: p for e, p in masses.items() if p > MIN_PROBABILITY}

        best, confidence, remainder = pronoun, 0.0, 1.0
        for entity, mass in masses.items():
            if entity in phrases:
                remainder -= mass
                if mass > confidence:
                    best, confidence = entity, mass
        if confidence < max(named_odds * remainder, empty):
            nameless = [(p, e) for e, p in masses.items() if e not in phrases]
            mass, best = max(nameless, default=(0.0, pronoun))
            best, confidence = best if 2 * mass > remainder else pronoun, remainder
        entities[pronoun] = best

        antecedent, highest = phrases.get(best, -1 if best == pronoun else best), 0.0
        for candidate, entity, probability in candidates:
            if probability > highest and entities.get(candidate, entity) == best:
                antecedent, highest = candidate, probability
        if entities.get(antecedent, best) != best:
            antecedent, entities[pronoun] = -1, pronoun
        antecedents.append(antecedent)
        confidences.append(min(max(confidence, 0.0), 1.0))
    return Posteriors(
        list(distributions.values()),
        np.array(list(entities.values()), dtype=np.intp),
        np.array(confidences),
        np.array(antecedents, dtype=np.intp),
    )

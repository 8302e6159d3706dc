"""The referents that follow from the ranker's probabilities of links."""

from itertools import pairwise

from ...discourse import Discourse
from ...discourse.identity.entities import cluster_by_surface_form
from ..posteriors import MIN_PROBABILITY, Posteriors, propagate_probabilities
from .network import CandidateScores


def compute_posteriors(discourse: Discourse, probabilities: CandidateScores) -> Posteriors:
    """Return the posteriors over the entities of `cluster_by_surface_form`."""
    rows = (probabilities.pairs > MIN_PROBABILITY).nonzero()[0]
    candidates = discourse.pairs.candidate[rows]
    entities = discourse.derive(cluster_by_surface_form)[candidates]
    columns = candidates.tolist(), entities.tolist(), probabilities.pairs[rows].tolist()
    links, bounds = list(zip(*columns, strict=True)), rows.searchsorted(discourse.pairs.starts)
    by_pronoun = [links[start:stop] for start, stop in pairwise(bounds.tolist())]
    return propagate_probabilities(discourse.pronouns.tolist(), by_pronoun, probabilities.none)

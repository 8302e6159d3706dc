"""Barbu's baseline: the antecedent that most members propose."""

import numpy as np

from ..annotation import Annotation
from ..discourse import Discourse
from .calibration import CalibratedSelector
from .predictions import TIE_BREAKER, find_non_referential, stack_antecedents


class Voting(CalibratedSelector):
    """A tie goes to Kennedy & Boguraev or, if they are not in it, to the member listed first."""

    kind = "voting"

    def choose_links(self, discourse: Discourse, predictions: dict[str, Annotation]) -> Annotation:
        pronouns = discourse.pronouns
        names = sorted(predictions, key=lambda name: name != TIE_BREAKER)
        proposed = stack_antecedents((predictions[name] for name in names), pronouns)
        votes = (proposed[:, None] == proposed).sum(0) * (proposed >= 0)
        chosen = proposed[votes.argmax(0), np.arange(len(pronouns))]
        linked = chosen >= 0
        explanations = []
        for voted in (proposed == chosen).T[linked].tolist():
            voters = [name for name, has_voted in zip(names, voted, strict=True) if has_voted]
            explanations.append(f"{len(voters)} of {len(names)} votes: {', '.join(voters)}")
        non_referential = find_non_referential(discourse, predictions.values(), pronouns[~linked])
        return discourse.annotate(
            pronouns[linked], chosen[linked], explanations, None, non_referential
        )

    def __str__(self) -> str:
        return "Voting has no tables."

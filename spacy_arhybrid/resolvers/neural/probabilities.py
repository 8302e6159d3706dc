"""The softmax over an anaphor's antecedents."""

import numpy as np

from ...arrays import Floats


def compute_link_probabilities(scores: Floats) -> Floats:
    """Return each antecedent's probability. The rest is that of "no antecedent", which scores 0."""
    highest = scores.max(1, keepdims=True, initial=0)
    odds = np.exp(scores - highest)
    probabilities: Floats = odds / (odds.sum(1, keepdims=True) + np.exp(-highest))
    return probabilities

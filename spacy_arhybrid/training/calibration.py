"""Fits the shipped calibration tables, which serve any choice of members."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ..annotation import Annotation
from ..resolvers import create_member
from ..resolvers.supervision import LabeledDiscourse
from ..selection.barbu import BarbuHybrid
from ..selection.calibration import Calibration, Decision
from ..selection.presets import CLASSIC, PRESETS
from ..selection.voting import Voting
from .fitting import HeldOutResults

# Each subset of the members is tried on one shard of the documents, to bound the training time.
_SHARD_COUNT = 8
# About 15 systems link each pronoun. At full weight, the regularization would have no effect.
_SAMPLE_WEIGHT = 0.2


def fit_calibration(barbu: BarbuHybrid, all_results: Sequence[HeldOutResults]) -> Calibration:
    """Fit on each classic method alone, on `barbu`, and on votes among any of the members."""
    decisions = [
        decision
        for example, annotations in all_results
        if len(example.discourse.pronouns)
        for decision in _generate_decisions(barbu, example, annotations)
    ]
    calibration = Calibration()
    calibration.fit(decisions, _SAMPLE_WEIGHT)
    return calibration


def _generate_decisions(
    barbu: BarbuHybrid, example: LabeledDiscourse, annotations: Mapping[str, Annotation]
) -> Iterator[Decision]:
    discourse, voting = example.discourse, Voting()
    for name in CLASSIC:
        yield Decision(example, annotations[name], {name: annotations[name]})
    cogniac = create_member("cogniac_resolver", high_precision=True)
    chosen = cogniac.resolve(discourse)
    yield Decision(example, chosen, {cogniac.variant: chosen})

    predictions = {name: annotations[name] for name in PRESETS["barbu2002"]}
    for selector in (voting, barbu):
        yield Decision(example, selector.choose_links(discourse, predictions), predictions)

    names = (*CLASSIC, "ranker_resolver")
    subsets = (subset for size in range(len(names)) for subset in combinations(names, size + 1))
    for index, subset in enumerate(subsets):
        shard = example.select_docs(example.source % _SHARD_COUNT == index % _SHARD_COUNT)
        predictions = {name: annotations[name] for name in subset}
        yield Decision(shard, voting.choose_links(discourse, predictions), predictions)

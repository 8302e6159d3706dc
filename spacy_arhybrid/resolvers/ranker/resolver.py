"""A learned ranking of the preceding entities, and "none", for each pronoun.

There are two passes. The first scores each candidate mention independently, and gives the state of
each entity: its pronouns, its frequency and recency, and whether it is the speaker. The second
scores the candidates again with that state. Each pronoun's probabilities are then propagated along
its links and summed by entity, so the result is a referent, not only a link.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...annotation import Annotation
from ...arrays import Ints
from ...discourse import Discourse, Function
from ...discourse.identity.entities import cluster_by_surface_form
from ...discourse.pleonastic import can_be_pleonastic
from ..base import MemberState, Resolver
from ..posteriors import NON_REFERENTIAL, UNNAMED, Posteriors
from ..supervision import LabeledDiscourse
from .features import build_first_batch, compute_state_features
from .network import CandidateBatch, CandidateScores, Network, pack_networks, unpack_networks
from .optimization import Hyperparameters, TrainingSet, train_network
from .posteriors import compute_posteriors
from .rules import apply_corrections, apply_rules

# The target of a predicate or an apposition. Some corpora label these, but the phrase that they
# describe is the better antecedent.
_DESCRIPTION_TARGET = 0.3
_PASS_COUNT = 2

type _TrainingSetBuilder = Callable[[CandidateBatch, Posteriors | None], TrainingSet]


class Ranker(Resolver):
    has_confidence = True
    # For training from random weights, for fine-tuning, and for distillation.
    initial_hyperparameters = Hyperparameters(epochs=3)
    tuning_hyperparameters = Hyperparameters(
        epochs=2, learn_rate=0.002, epsilon=1e-3, feature_dropout=0.05, dropout=0.05
    )
    distillation_hyperparameters = Hyperparameters(
        batch_size=128, weight_decay=0.06, feature_dropout=0.05, dropout=0.05
    )

    def __init__(self) -> None:
        self.networks: list[Network] = []
        # False for weights that were saved in format 1, which must give the links that they gave.
        self.is_extended = True

    def resolve(self, discourse: Discourse) -> Annotation:
        if not len(discourse.pronouns):
            return discourse.annotate()
        return build_annotation(discourse, self.predict(discourse))

    def build_batch(self, discourse: Discourse) -> CandidateBatch:
        """Return the input of the first pass."""
        return discourse.derive(build_first_batch)

    def predict(self, discourse: Discourse) -> CandidateScores:
        """Return the probability of each row of `discourse.pairs`, and of each "none" class."""
        return self._run_passes(discourse, self.build_batch(discourse))

    def _run_passes(
        self,
        discourse: Discourse,
        batch: CandidateBatch,
        postprocess: Callable[[CandidateScores], CandidateScores] = lambda scores: scores,
    ) -> CandidateScores:
        scores = postprocess(self.networks[0].predict(batch))
        for network in self.networks[1:]:
            posteriors = compute_posteriors(discourse, scores)
            scores = postprocess(network.predict(_add_state_features(discourse, batch, posteriors)))
        scores = apply_rules(discourse, scores)
        return apply_corrections(discourse, scores) if self.is_extended else scores

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:
        """Train on gold, starting from the current weights if there are any."""
        self._train_networks(
            [(example.discourse, partial(_build_training_set, example)) for example in examples],
            self.tuning_hyperparameters if self.networks else self.initial_hyperparameters,
            seed,
        )

    def distill(
        self, teacher_outputs: Sequence[tuple[Discourse, CandidateScores]], seed: int = 0
    ) -> None:
        """Train on a teacher's probabilities for each discourse table."""

        def build_training_set(
            targets: CandidateScores, batch: CandidateBatch, _: Posteriors | None
        ) -> TrainingSet:
            return TrainingSet(batch, targets, np.arange(len(targets.none)), is_soft=True)

        self._train_networks(
            [(d, partial(build_training_set, targets)) for d, targets in teacher_outputs],
            self.distillation_hyperparameters,
            seed,
        )

    def _train_networks(
        self,
        sources: Sequence[tuple[Discourse, _TrainingSetBuilder]],
        hyperparameters: Hyperparameters,
        seed: int,
    ) -> None:
        starts: list[Network | None] = [*self.networks] or [None] * _PASS_COUNT
        self.networks = []
        for start in starts:
            training_sets = []
            for discourse, build_training_set in sources:
                if len(discourse.pronouns):
                    batch, posteriors = self.build_batch(discourse), None
                    if self.networks:
                        posteriors = compute_posteriors(discourse, self.predict(discourse))
                        batch = _add_state_features(discourse, batch, posteriors)
                    training_sets.append(build_training_set(batch, posteriors))
            self.networks.append(train_network(training_sets, hyperparameters, seed, start))

    def get_state(self) -> MemberState:
        parameters = {} if self.is_extended else {"is_extended": False}
        return replace(pack_networks(self.networks), parameters=parameters)

    def load_state(self, state: MemberState) -> None:
        self.networks = unpack_networks(state)
        self.is_extended = state.parameters.get("is_extended", True)


def build_annotation(discourse: Discourse, scores: CandidateScores) -> Annotation:
    """Return the links that lead each pronoun to its most probable entity."""
    pronouns, posteriors = discourse.pronouns, compute_posteriors(discourse, scores)
    linked = posteriors.antecedent >= 0
    is_pleonastic = scores.none[:, NON_REFERENTIAL] > scores.none[:, UNNAMED]
    is_pleonastic &= ~linked & can_be_pleonastic(discourse.mentions)[pronouns]
    confidence = posteriors.confidence[linked]
    rival_counts = [len(posteriors.distributions[i]) - 1 for i in linked.nonzero()[0].tolist()]
    explanation = [
        _format_explanation(round(100 * probability), max(rival_count, 0))
        for probability, rival_count in zip(confidence.tolist(), rival_counts, strict=True)
    ]
    return discourse.annotate(
        pronouns[linked],
        posteriors.antecedent[linked],
        explanation,
        confidence,
        pronouns[is_pleonastic],
    )


@cache
def _format_explanation(percent: int, rival_count: int) -> str:
    return f"the most probable entity, at {percent}%; other entities above 1%: {rival_count}"


def _add_state_features(
    discourse: Discourse, batch: CandidateBatch, posteriors: Posteriors
) -> CandidateBatch:
    features = compute_state_features(discourse, posteriors)
    return replace(batch, pairs=batch.pairs.add_features(features))


def _build_training_set(
    example: LabeledDiscourse, batch: CandidateBatch, posteriors: Posteriors | None
) -> TrainingSet:
    discourse = example.discourse
    pairs, pronouns, mentions = discourse.pairs, discourse.pronouns, discourse.mentions
    targets = example.are_coreferent(pairs.pronoun, pairs.candidate).astype(np.float32)
    is_pronoun = ~mentions.is_nominal[pairs.candidate]
    is_sparse = example.is_sparse[pronouns]
    is_pleonastic = (discourse.pleonastic & ~example.is_anaphoric)[pronouns]
    targets[pairs.is_cataphoric & (pairs.is_disjoint | is_pleonastic[pairs.owner])] = 0
    is_named = np.bincount(pairs.owner, targets, len(pronouns)) > 0
    function = mentions.function[pairs.candidate]
    is_description = (function == Function.PREDICATE) | (function == Function.APPOSITION)
    targets[is_description & ~mentions.is_existential[pairs.candidate]] *= _DESCRIPTION_TARGET

    # The target of an unlabeled pronoun is its posterior probability of the gold entity.
    unlabeled = (is_pronoun & (is_sparse & example.is_labeled[pronouns])[pairs.owner]).nonzero()[0]
    targets[unlabeled] = 0.5
    if posteriors:
        entity: Ints = np.full(len(mentions), -1)
        rows = (example.entity >= 0).nonzero()[0]
        entity[discourse.derive(cluster_by_surface_form)[rows]] = example.entity[rows]
        for row in unlabeled.tolist():
            distribution = posteriors.distributions[pronouns.searchsorted(pairs.candidate[row])]
            expected = example.entity[pairs.pronoun[row]]
            targets[row] = sum(p for key, p in distribution.items() if entity[key] == expected)

    none = np.zeros((len(pronouns), 2), dtype=np.float32)
    is_referential = (example.entity[pronouns] >= 0) & ~is_pleonastic
    is_referential |= ~can_be_pleonastic(mentions)[pronouns]
    none[:, UNNAMED] = is_referential & ~is_named
    none[:, NON_REFERENTIAL] = ~is_referential
    is_usable = example.is_labeled[pronouns] & (is_named | ~is_sparse)
    return TrainingSet(batch, CandidateScores(targets, none), is_usable.nonzero()[0])

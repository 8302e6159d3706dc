"""Links names, common nouns, and "I", "you" and "we", by the OntoNotes conventions.

The discourse layer offers each mention a few candidates: phrases with its head, variants and
expansions of its name, recent names for "the company", and speakers. The ranker's network, with
weights of its own, picks one or none. Generic phrases, predicates and singletons stay unlinked,
and an apposition is part of its phrase.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...annotation import Annotation, MentionKind
from ...arrays import Ints, find_best_rows, find_roots, mark_run_starts
from ...discourse import Discourse, Kind
from ...discourse.descriptions.features import describe_pairs
from ...discourse.descriptions.wording import compare_wording
from ...discourse.identity.kinds import resolve_category_nouns
from ...discourse.identity.repeats import (
    build_nominal_pairs,
    find_acronym_sources,
    hash_mention_words,
)
from ...discourse.identity.speech import find_speakers
from ..base import MemberState, Resolver
from ..supervision import LabeledDiscourse
from .features import build_mention_inputs
from .network import (
    CandidateBatch,
    CandidateScores,
    Inputs,
    Network,
    pack_networks,
    unpack_networks,
)
from .optimization import Hyperparameters, TrainingSet, train_network

# The minimum probability of having an antecedent. Chosen by CoNLL F1 on OntoGUM's dev set.
_MIN_ANAPHORIC_PROBABILITY = 0.4
# The share of "none" that a rule reassigns. The corpus has too few acronyms and phrases like "the
# company" to train on.
_RULE_WEIGHT = 0.55


@dataclass(frozen=True)
class _NominalPairs:
    anaphor: Ints
    candidate: Ints
    batch: CandidateBatch


def _build_pairs(discourse: Discourse) -> _NominalPairs:
    anaphor, candidate = discourse.derive(build_nominal_pairs)
    is_first = mark_run_starts(anaphor)
    features = describe_pairs(discourse, anaphor, candidate)
    features |= compare_wording(discourse, anaphor, candidate)
    mentions = discourse.derive(build_mention_inputs)
    inputs = Inputs.from_features(features)
    batch = CandidateBatch(
        mentions[anaphor[is_first]], mentions, inputs, is_first.cumsum() - 1, candidate
    )
    return _NominalPairs(anaphor, candidate, batch)


class Nominal(Resolver):
    anaphor_kinds = (MentionKind.PARTICIPANT, MentionKind.NOUN, MentionKind.NAME)
    has_confidence = True
    initial_hyperparameters = Hyperparameters(batch_size=128, weight_decay=0.2)
    tuning_hyperparameters = Hyperparameters(epochs=2, batch_size=128, learn_rate=0.001)
    network: Network | None = None

    def resolve(self, discourse: Discourse) -> Annotation:
        anaphor, _ = discourse.derive(build_nominal_pairs)
        if self.network is None or not len(anaphor):
            return discourse.annotate()
        pairs = discourse.derive(_build_pairs)
        scores = _apply_rules(discourse, pairs, self.network.predict(pairs.batch))
        best = find_best_rows(pairs.anaphor, scores.pairs)
        rows = best[1 - scores.none[:, 0] > _MIN_ANAPHORIC_PROBABILITY]
        anaphor, antecedent = pairs.anaphor[rows], pairs.candidate[rows]

        # The confidence is in the entity: the sum over the candidates that are in its chain.
        parent = discourse.mentions.rows.copy()
        parent[anaphor] = antecedent
        chain = find_roots(parent)
        is_same_chain = chain[pairs.anaphor] == chain[pairs.candidate]
        confidence = np.bincount(pairs.anaphor, scores.pairs * is_same_chain, len(chain))[anaphor]
        explanations = _explain_links(discourse, anaphor, antecedent)
        return discourse.annotate(anaphor, antecedent, explanations, confidence.clip(0, 1))

    def fit(self, examples: Sequence[LabeledDiscourse], seed: int = 0) -> None:
        """Train on gold, starting from the current weights if there are any."""
        config = self.tuning_hyperparameters if self.network else self.initial_hyperparameters
        datasets = [_build_training_set(example) for example in examples]
        self.network = train_network(datasets, config, seed, self.network)

    def get_state(self) -> MemberState:
        return pack_networks([self.network] if self.network else [])

    def load_state(self, state: MemberState) -> None:
        self.network = next(iter(unpack_networks(state)), None)


def _apply_rules(
    discourse: Discourse, pairs: _NominalPairs, scores: CandidateScores
) -> CandidateScores:
    """Reassign part of "none" to the name that "the company" or an acronym refers to."""
    name = np.maximum(
        discourse.derive(resolve_category_nouns), discourse.derive(find_acronym_sources)
    )
    rows = (name[pairs.anaphor] == pairs.candidate).nonzero()[0]
    owner = pairs.batch.owner[rows]
    scores.pairs[rows] += _RULE_WEIGHT * scores.none[owner, 0]
    scores.none[owner] *= 1 - _RULE_WEIGHT
    return scores


def _explain_links(discourse: Discourse, anaphor: Ints, antecedent: Ints) -> list[str]:
    mentions, wording = discourse.mentions, discourse.derive(hash_mention_words)
    heads, entity = discourse.tokens.lemma[mentions.head], discourse.names.entity
    acronym_sources = discourse.derive(find_acronym_sources)
    # A later reason overrides an earlier one.
    reasons = {
        "the same head word": heads[anaphor] == heads[antecedent],
        "a variant of the name": entity[anaphor] == entity[antecedent],
        "the same words": wording[anaphor] == wording[antecedent],
        "the name that it abbreviates": acronym_sources[anaphor] == antecedent,
        "the same person in the conversation": mentions.kind[anaphor] == Kind.PARTICIPANT,
        "the speaker of the quotation": discourse.derive(find_speakers)[anaphor] == antecedent,
    }
    explanations = np.full(len(anaphor), "a name of that kind", dtype=object)
    for reason, mask in reasons.items():
        explanations[mask] = reason
    return list(explanations)


def _build_training_set(example: LabeledDiscourse) -> TrainingSet:
    pairs = example.discourse.derive(_build_pairs)
    anaphors = pairs.anaphor[mark_run_starts(pairs.anaphor)]
    targets = example.are_coreferent(pairs.anaphor, pairs.candidate).astype(np.float32)
    is_new = np.bincount(pairs.batch.owner, targets, len(anaphors)) == 0
    scores = CandidateScores(targets, is_new[:, None].astype(np.float32))
    return TrainingSet(pairs.batch, scores, example.is_labeled[anaphors].nonzero()[0])

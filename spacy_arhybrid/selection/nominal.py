"""Decides the links of names, nouns, and "I", "we" and "you".

An anaphor's outcomes are the antecedents that the members propose. A member supports an outcome
if its own chains join the two mentions, and reliability tables give the probability that the link
is right. Without tables, the link with the highest confidence wins, and one with none is not used.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..annotation import Annotation, Links, decode_links
from ..arrays import Ints
from ..discourse import Discourse, Kind
from .predictions import CONFIDENCE_LEVELS, Sample, classify_confidences, stack_antecedents
from .tables import ReliabilityTables, compute_probabilities, compute_sample_weights, flatten_cells

_STANCES = ("supports", "prefers another entity", "proposes no antecedent")
_LEVELS = ("no confidence", *CONFIDENCE_LEVELS)
_CLASSES = ("I/we/you", "name", "repeated noun", "description")
MIN_PROBABILITY = 0.45


class _NominalVotes(NamedTuple):
    anaphors: Ints
    # [members, anaphors]. Outcome `i` is member `i`'s antecedent.
    antecedents: Ints
    levels: Ints
    # [outcomes, members, anaphors] and [outcomes, 1, anaphors]
    stances: Ints
    classes: Ints


class NominalSelector:
    def __init__(self, state: dict[str, Any]) -> None:
        self.tables = ReliabilityTables(_STANCES, _LEVELS, _CLASSES, state)

    def select(self, discourse: Discourse, predictions: dict[str, Annotation]) -> Annotation:
        if not predictions:
            return discourse.annotate()
        if not all(name in self.tables for name in predictions):
            return _select_most_confident(discourse, predictions)
        names, votes = list(predictions), _count_votes(discourse, predictions)
        cells = self.tables.find_cells(votes.stances, votes.levels, votes.classes)
        log_odds = self.tables.compute_weights(names, cells).sum(1)
        probabilities = compute_probabilities(log_odds) * (votes.antecedents >= 0)
        linked = (probabilities.max(0) >= MIN_PROBABILITY).nonzero()[0]
        winners = probabilities.argmax(0)[linked]
        explanations = self.tables.explain(
            names,
            votes.stances[winners, :, linked].T,
            votes.levels[:, linked],
            votes.classes[winners, 0, linked],
        )
        links = Links.build(
            votes.anaphors[linked],
            votes.antecedents[winners, linked],
            explanations,
            probabilities[winners, linked],
        )
        return decode_links(discourse.spans, [links])

    def fit(self, samples: Sequence[Sample]) -> None:
        """Fit the tables if several members compete, or if the only one gives no confidence."""
        names = list(samples[0].predictions.nominal)
        annotations = [a for sample in samples for a in sample.predictions.nominal.values()]
        if len(names) < 2 and not any(np.isnan(a.links.confidence).any() for a in annotations):
            return
        cells, labels, weights = [], [], []
        for example, predictions in samples:
            votes = _count_votes(example.discourse, predictions.nominal)
            # Gold that does not link nouns says nothing against a link between two.
            is_used = (votes.antecedents >= 0) & example.has_nominal_label[votes.anaphors]
            sample_cells = self.tables.find_cells(votes.stances, votes.levels, votes.classes)
            cells.append(flatten_cells(sample_cells, is_used))
            labels.append(example.are_coreferent(votes.anaphors, votes.antecedents)[is_used])
            # An outcome that several members propose counts once in all.
            supporter_counts = (votes.stances == 0).sum(1).clip(1)
            sample_weights = compute_sample_weights(example, votes.anaphors) / supporter_counts
            weights.append(sample_weights[is_used])
        if sum(map(len, labels)):
            self.tables.fit(names, cells, labels, weights)


def _select_most_confident(discourse: Discourse, predictions: dict[str, Annotation]) -> Annotation:
    links = Links.concatenate([annotation.links for annotation in predictions.values()])
    is_usable = (discourse.mentions.kind[links.anaphor] != Kind.PRONOUN) & (links.confidence >= 0)
    if len(predictions) == 1 and is_usable.all():
        return next(iter(predictions.values()))
    rows = is_usable.nonzero()[0][np.argsort(-links.confidence[is_usable], kind="stable")]
    best_rows = rows[np.unique(links.anaphor[rows], return_index=True)[1]]
    return decode_links(discourse.spans, [links.take(best_rows)])


def _count_votes(discourse: Discourse, predictions: dict[str, Annotation]) -> _NominalVotes:
    mentions, annotations = discourse.mentions, predictions.values()
    has_link = np.any([annotation.antecedent_indices >= 0 for annotation in annotations], axis=0)
    anaphors = (has_link & (mentions.kind != Kind.PRONOUN)).nonzero()[0]
    antecedents = stack_antecedents(annotations, anaphors)
    differs = [a.root_indices[antecedents] != a.root_indices[anaphors] for a in annotations]
    stances = np.where(antecedents >= 0, np.stack(differs, axis=1), 2).astype(np.intp)
    levels = 1 + classify_confidences(np.array([a.confidences[anaphors] for a in annotations]))
    heads, kinds = discourse.tokens.lemma[mentions.head], mentions.kind[anaphors]
    is_repeated = heads[antecedents] == heads[anaphors]
    classes = np.select([kinds == Kind.PARTICIPANT, kinds == Kind.NAME, is_repeated], [0, 1, 2], 3)
    return _NominalVotes(anaphors, antecedents, levels, stances, classes[:, None])

"""Fine-tunes the layers that score links, over the frozen encoder's vectors. It needs no torch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from thinc.api import Adam

from ...arrays import Bools, Floats, Ints
from ...discourse import Kind
from ...discourse.alignment import index_by_head
from ...discourse.names import map_name_words_to_heads
from ..supervision import LabeledDiscourse
from .probabilities import compute_link_probabilities
from .scorers import LINK_WIDTH, Candidates, score_antecedents

_EPOCH_COUNT = 6
_LEARN_RATE = 2e-4
_DROPOUT_RATE = 0.1
_NOMINAL_WEIGHT = 0.4


class LabeledCandidates(NamedTuple):
    """One document's candidates, with their gold."""

    candidates: Candidates
    vectors: Floats
    # By word of the document.
    forms: Ints
    # The gold entity, or -1.
    entities: Ints
    is_labeled: Bools
    is_pronoun: Bools
    is_third_person: Bools


def label_candidates(
    example: LabeledDiscourse, candidates: Candidates, vectors: Floats, forms: Ints
) -> Iterator[LabeledCandidates]:
    """Yield each Doc's candidates, if any has a label. `forms` has a value for each token."""
    discourse = example.discourse
    tokens, mentions = discourse.tokens, discourse.mentions
    heads = map_name_words_to_heads(tokens, mentions, discourse.names)[candidates.word]
    rows = index_by_head(discourse)[heads]
    is_third_person = mentions.kind == Kind.PRONOUN
    is_labeled = np.where(is_third_person, example.has_referent_label, example.has_nominal_label)
    # The appended values are for a candidate at which the parse has no mention.
    columns = (
        np.append(example.entity, -1)[rows],
        *(np.append(c, False)[rows] for c in (is_labeled, ~mentions.is_nominal, is_third_person)),
    )
    token_bounds = tokens.doc.searchsorted(np.arange(len(discourse.docs) + 1)).tolist()
    for low, high in pairwise(token_bounds):
        part = np.arange(*candidates.word.searchsorted([low, high]))
        own = replace(candidates.take(part), word=candidates.word[part] - low)
        document = LabeledCandidates(
            own, vectors[part], forms[low:high], *(c[part] for c in columns)
        )
        if document.is_labeled.any():
            yield document


def finetune_links(
    weights: Mapping[str, Floats], documents: Sequence[LabeledCandidates], seed: int
) -> dict[str, Floats]:
    """Return the scorers' `weights`, with those of the links trained further on `documents`."""
    trained = {name: weight.copy() for name, weight in weights.items()}
    random, optimizer = np.random.default_rng(seed), Adam(_LEARN_RATE, use_averages=False)
    order = np.concatenate([random.permutation(len(documents)) for _ in range(_EPOCH_COUNT)])
    for step, index in enumerate(order.tolist()):
        optimizer.learn_rate = _LEARN_RATE * min(1 - step / len(order), (step + 1) / 10)
        for name, gradient in _compute_gradients(trained, documents[index], random).items():
            trained[name], _ = optimizer((0, name), trained[name], gradient)
    return trained


def _compute_gradients(
    weights: Mapping[str, Floats], document: LabeledCandidates, random: np.random.Generator
) -> dict[str, Floats]:
    is_kept = random.random(document.vectors.shape, np.float32) >= _DROPOUT_RATE
    vectors = document.vectors * is_kept / np.float32(1 - _DROPOUT_RATE)
    query, backprop_query = _project(weights, "links.anaphor", vectors)
    key, backprop_key = _project(weights, "links.antecedent", vectors)
    candidates = replace(document.candidates, query=query, key=key)
    d_query, d_key = np.zeros_like(query), np.zeros_like(key)
    doc_indices = np.zeros_like(document.forms)
    blocks = (
        score_antecedents(c, doc_indices, document.forms) for c in (candidates, document.candidates)
    )
    for (rows, columns, scores), (_, _, initial_scores) in zip(*blocks, strict=True):
        # Without a label, the target is the initial prediction, so that it does not drift.
        drift = compute_link_probabilities(scores) - compute_link_probabilities(initial_scores)
        entities = document.entities[rows, None]
        is_correct = (entities == document.entities[columns]) & (entities >= 0)
        is_third_person = document.is_third_person[rows, None]
        d_scores = np.where(is_third_person, 1, _NOMINAL_WEIGHT) * _compute_errors(
            scores, is_correct
        )
        # A pronoun has a second loss, in which other pronouns are no antecedents.
        scores[:, document.is_pronoun[columns]] = -np.inf
        d_scores += is_third_person * _compute_errors(scores, is_correct)
        d_scores = np.where(document.is_labeled[rows, None], d_scores, drift)
        d_query[rows, :LINK_WIDTH] += d_scores @ key[columns, :LINK_WIDTH] / LINK_WIDTH**0.5
        d_key[columns, :LINK_WIDTH] += d_scores.T @ query[rows, :LINK_WIDTH] / LINK_WIDTH**0.5
        d_key[columns, LINK_WIDTH] += d_scores.sum(0)
    return backprop_query(d_query) | backprop_key(d_key)


def _compute_errors(scores: Floats, is_correct: Bools) -> Floats:
    """Return the gradient of the negative log of the correct antecedents' total probability."""
    probabilities = compute_link_probabilities(scores)
    correct = probabilities * is_correct
    # Without a correct antecedent, the target is "no antecedent", whose score is fixed.
    errors: Floats = probabilities - correct / correct.sum(1, keepdims=True).clip(1e-30)
    return errors


def _project(
    weights: Mapping[str, Floats], name: str, vectors: Floats
) -> tuple[Floats, Callable[[Floats], dict[str, Floats]]]:
    """Return the output of the projection `name`, and its backward pass."""
    first, second = weights[f"{name}.0.weight"], weights[f"{name}.2.weight"]
    hidden = np.maximum(vectors @ first.T + weights[f"{name}.0.bias"], 0)

    def backprop(d_outputs: Floats) -> dict[str, Floats]:
        d_hidden = d_outputs @ second * (hidden > 0)
        return {
            f"{name}.0.weight": d_hidden.T @ vectors,
            f"{name}.0.bias": d_hidden.sum(0),
            f"{name}.2.weight": d_outputs.T @ hidden,
            f"{name}.2.bias": d_outputs.sum(0),
        }

    return hidden @ second.T + weights[f"{name}.2.bias"], backprop

"""Trains the network on gold (marginal likelihood) or on a teacher's probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Adam

from ...arrays import Floats, Ints
from .network import CandidateBatch, CandidateScores, Dropout, Network, build_model, compute_softmax

_PARTS = ("anaphor", "candidate", "pair")


@dataclass(frozen=True)
class TrainingSet:
    """Candidates, their targets from 0 (incorrect) to 1, and the anaphors to train on."""

    batch: CandidateBatch
    targets: CandidateScores
    anaphors: Ints
    # Whether `targets` is a teacher's distribution, to be matched rather than maximized.
    is_soft: bool = False


@dataclass(frozen=True)
class Hyperparameters:
    width: int = 64
    # The width of the elementwise product of the anaphor's and the candidate's embeddings.
    product_width: int = 32
    epochs: int = 4
    batch_size: int = 64
    learn_rate: float = 0.006
    weight_decay: float = 0.1
    # Adam's epsilon. A large value reduces the updates of rare features.
    epsilon: float = 3e-4
    feature_dropout: float = 0.15
    dropout: float = 0.15


def train_network(
    datasets: Sequence[TrainingSet], config: Hyperparameters, seed: int, start: Network | None
) -> Network:
    """Return a network that is trained from random weights, or from those of `start`."""
    random = np.random.default_rng(seed)
    layouts = datasets[0].batch.layouts
    weights = _initialize_weights(datasets[0], config, random)
    model = build_model(weights | start.get_weights(layouts) if start else weights)
    dropout = Dropout(random, config.feature_dropout, config.dropout)
    step_count = config.epochs * sum(
        -(-len(dataset.anaphors) // config.batch_size) for dataset in datasets
    )
    optimizer = Adam(
        config.learn_rate,
        L2=config.weight_decay,
        eps=config.epsilon,
        use_averages=False,
        grad_clip=0.0,
    )
    for step, (dataset, anaphors) in enumerate(_generate_minibatches(datasets, config, random)):
        optimizer.learn_rate = config.learn_rate * min(1 - step / step_count, (step + 1) / 50)
        batch = dataset.batch.select_anaphors(anaphors)
        scores, backprop = model.begin_update((batch, dropout))
        predicted = compute_softmax(batch, scores)
        pairs = dataset.targets.pairs[dataset.batch.find_pair_rows(anaphors)[0]]
        none = dataset.targets.none[anaphors]
        if not dataset.is_soft:
            # The target is the prediction, renormalized over the correct candidates.
            pairs, none = pairs * (predicted.pairs + 1e-9), none * (predicted.none + 1e-9)
        total = none.sum(1) + np.bincount(batch.owner, pairs, len(anaphors))
        d_pairs = (predicted.pairs - pairs / total[batch.owner]) / config.batch_size
        d_none = (predicted.none - none / total[:, None]) / config.batch_size
        backprop(CandidateScores(d_pairs.astype(np.float32), d_none.astype(np.float32)))
        model.finish_update(optimizer)
    return Network.from_model(model, layouts)


def _generate_minibatches(
    datasets: Sequence[TrainingSet], config: Hyperparameters, random: np.random.Generator
) -> Iterator[tuple[TrainingSet, Ints]]:
    for _ in range(config.epochs):
        minibatches = []
        for dataset in datasets:
            order = random.permutation(dataset.anaphors)
            for start in range(0, len(order), config.batch_size):
                minibatches.append((dataset, order[start : start + config.batch_size]))
        for index in random.permutation(len(minibatches)):
            yield minibatches[index]


def _initialize_weights(
    dataset: TrainingSet, config: Hyperparameters, random: np.random.Generator
) -> dict[str, Floats]:
    width, total_width, batch = config.width, config.width + config.product_width, dataset.batch
    weights: dict[str, Floats] = {
        "product": random.normal(0, config.product_width**-0.5, (config.product_width, width)),
        "hidden": random.normal(0, width**-0.5, (width, width)),
        "bias": np.zeros(width),
        "output": random.normal(0, width**-0.5, width),
        "none": random.normal(0, width**-0.5, (width, dataset.targets.none.shape[1])),
    }
    inputs = batch.anaphors, batch.candidates, batch.pairs
    for part, rows, size in zip(
        _PARTS, inputs, (total_width + width, total_width, width), strict=True
    ):
        weights[part] = random.normal(0, 0.03, (rows.embedding_count, size))
        weights[part][0] = 0
        if rows.dense is not None:
            weights[f"{part} measures"] = random.normal(0, 0.01, (rows.dense.shape[1], size))
    return weights

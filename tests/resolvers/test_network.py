from dataclasses import replace

import numpy as np
import pytest
from thinc.api import NumpyOps

from spacy_arhybrid.resolvers.ranker import network as module
from spacy_arhybrid.resolvers.ranker.network import CandidateBatch, CandidateScores, Inputs
from spacy_arhybrid.resolvers.ranker.optimization import Hyperparameters, TrainingSet, train_network

HYPERPARAMETERS = Hyperparameters(
    width=16, product_width=4, epochs=30, batch_size=32, learn_rate=0.02
)


def build_matching_task(anaphor_count=200, seed=0):
    """Each anaphor has three candidates. Those with its colour are correct, or else none."""
    random = np.random.default_rng(seed)
    anaphor_colours, candidate_colours = (
        random.integers(0, 3, anaphor_count),
        random.integers(0, 3, 3 * anaphor_count),
    )
    owner, rows = np.arange(anaphor_count).repeat(3), np.arange(3 * anaphor_count)
    batch = CandidateBatch(
        Inputs.from_features({"colour": (anaphor_colours, 3)}),
        Inputs.from_features({"colour": (candidate_colours, 3)}),
        Inputs.from_features({"index": (rows % 3, 3)}, noise=random.normal(size=(len(rows), 2))),
        owner,
        rows,
    )
    correct = (anaphor_colours[owner] == candidate_colours).astype(np.float32)
    none = (np.bincount(owner, correct) == 0)[:, None].astype(np.float32)
    return TrainingSet(batch, CandidateScores(correct, none), np.arange(anaphor_count))


def has_equal_weights(first, second):
    return all(np.array_equal(value, second.tensors[key]) for key, value in first.tensors.items())


def compute_accuracy(network, training_set):
    predicted = network.predict(training_set.batch)
    correct = (predicted.pairs * training_set.targets.pairs).sum() + (
        predicted.none * training_set.targets.none
    ).sum()
    return correct / len(training_set.anaphors)


@pytest.fixture(scope="module")
def network():
    return train_network([build_matching_task()], HYPERPARAMETERS, 0, None)


def test_it_learns_what_only_anaphor_and_candidate_together_show(network):
    assert compute_accuracy(network, build_matching_task(seed=1)) > 0.9


def test_each_anaphors_probabilities_sum_to_one(network):
    batch = build_matching_task(seed=1).batch
    predicted = network.predict(batch)
    assert np.bincount(batch.owner, predicted.pairs) + predicted.none.sum(1) == pytest.approx(
        1, abs=1e-5
    )


def test_the_seed_decides_the_weights(network):
    assert has_equal_weights(
        train_network([build_matching_task()], HYPERPARAMETERS, 0, None), network
    )
    assert not has_equal_weights(
        train_network([build_matching_task()], HYPERPARAMETERS, 1, None), network
    )


def test_fine_tuning_does_not_modify_the_initial_network(network):
    before = network.predict(build_matching_task().batch).pairs
    tuned = train_network(
        [build_matching_task(seed=2)], replace(HYPERPARAMETERS, epochs=1), 0, network
    )
    assert not has_equal_weights(tuned, network)
    assert (network.predict(build_matching_task().batch).pairs == before).all()


def test_soft_targets_are_matched_not_maximized():
    training_set = build_matching_task()
    targets = CandidateScores(np.tile([0.5, 0.3, 0.1], 200), np.full((200, 1), 0.1))
    hyperparameters = replace(HYPERPARAMETERS, dropout=0, feature_dropout=0)
    student = train_network(
        [replace(training_set, targets=targets, is_soft=True)], hyperparameters, 0, None
    )
    assert student.predict(training_set.batch).pairs == pytest.approx(targets.pairs, abs=0.03)


def test_scoring_in_chunks_changes_nothing(network, monkeypatch):
    batch = build_matching_task(seed=1).batch
    expected = network.predict(batch)
    monkeypatch.setattr(module, "_CHUNK_SIZE", 50)
    assert network.predict(batch).pairs == pytest.approx(expected.pairs, abs=1e-5)


def test_weights_for_other_features_are_refused(network):
    batch = build_matching_task().batch
    other = replace(batch, anaphors=Inputs.from_features({"colour": (np.zeros(200, dtype=int), 4)}))
    with pytest.raises(ValueError, match="arhybrid train"):
        network.predict(other)


@pytest.mark.parametrize("row_count", [1, 64, 200])
def test_embeddings_are_summed_as_thinc_sums_them(row_count):
    random = np.random.default_rng(0)
    table = random.normal(size=(50, 16)).astype(np.float32)
    indices = random.integers(0, 50, (row_count, 30), dtype=np.int32)
    expected = NumpyOps().gather_add(table, indices)
    assert np.array_equal(module._gather_and_sum(table, indices), expected)


def test_the_sparse_product_and_the_gather_give_equal_scores(network, monkeypatch):
    batch = build_matching_task(seed=1).batch
    expected = network.predict(batch)
    monkeypatch.setattr(module, "_MIN_SPARSE_SUMMAND_COUNT", 0)
    np.testing.assert_array_equal(network.predict(batch).pairs, expected.pairs)

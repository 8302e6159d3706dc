import json
import random
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_arhybrid import corpora
from spacy_arhybrid.scoring import Counts, assignment, count, count_chains


def group_into_chains(chain_indices):
    return [
        [m for m in chain_indices if chain_indices[m] == chain]
        for chain in set(chain_indices.values())
    ]


partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4)).map(group_into_chains)


def test_all_cases_of_the_reference_scorer(shared):
    directory = shared / "cases/reference-scorer"
    cases = [json.loads(line) for line in (directory / "expected.jsonl").read_text().splitlines()]
    assert len(cases) == 36
    for case in cases:
        key, response = directory / case.pop("key"), directory / case.pop("response")
        [both] = corpora.read_system(response, corpora.read(key))
        scores = count(*both).scores()
        for metric, expected in case.items():
            assert scores[metric] == pytest.approx(expected, abs=1e-4), (response.name, metric)


def test_a_worked_example():
    scores = count_chains(["a", "bc", "def"], ["a", "bcx", "defy", "z"]).scores()
    expected = {
        "muc": (1, 0.6),
        "bcub": (1, 0.50926),
        "ceafm": (1, 0.66667),
        "ceafe": (0.88571, 0.66429),
        "blanc": (1, 0.42593),
        "lea": (1, (1 + 3 * 1 / 3 + 4 * 3 / 6) / 9),
        "mentions": (1, 6 / 9),
    }
    for metric, both in expected.items():
        assert (scores[metric]["r"], scores[metric]["p"]) == pytest.approx(both, abs=1e-5)
    assert scores["blanc"]["f"] == pytest.approx(0.59717, abs=1e-5)
    assert scores["conll"]["f"] == pytest.approx((0.75 + 0.67485 + 0.75918) / 3, abs=1e-5)


def test_lea_credits_a_singleton_only_against_a_singleton():
    assert count_chains(["a", "b"], ["a", "bc"]).tallies["lea"] == (1, 2, 1, 3)


def test_nothing_to_count_gives_zeros():
    assert {v for row in count_chains([], [[]]).scores().values() for v in row.values()} == {0}


def test_a_mention_in_two_chains_is_refused():
    with pytest.raises(ValueError, match="'b' is in the response's chains twice"):
        count_chains(["ab"], ["ab", "bc"])


@given(partitions, partitions)
def test_counts_equal_the_definitions_worked_out_in_full(key, response):
    def list_links(chains):
        return {frozenset(pair) for chain in chains for pair in combinations(chain, 2)}

    def list_non_links(chains):
        return list_links([[m for chain in chains for m in chain]]) - list_links(chains)

    def score_best_alignment(similarity):
        few, many = sorted((key, response), key=len)
        return max(
            sum(map(similarity, few, order, strict=True)) for order in permutations(many, len(few))
        )

    def count_shared(one, other):
        return len(set(one) & set(other))

    tallies = count_chains(key, response).tallies
    for name, pairs in (("links", list_links), ("non_links", list_non_links)):
        correct = len(pairs(key) & pairs(response))
        assert tallies[name] == (correct, len(pairs(key)), correct, len(pairs(response)))
    assert tallies["ceafm"].recalled == score_best_alignment(count_shared)
    assert tallies["ceafe"].recalled == score_best_alignment(
        lambda one, other: Fraction(2 * count_shared(one, other), len(one) + len(other))
    )
    assert tallies["lea"].recalled == sum(
        Fraction(
            len(chain) * len(list_links([chain]) & list_links(response)), len(list_links([chain]))
        )
        if chain[1:]
        else chain in response
        for chain in key
    )


@settings(max_examples=30)
@given(st.lists(st.tuples(partitions, partitions), max_size=6), st.randoms())
def test_shards_add_up_to_exactly_the_whole(documents, rng):
    counts = [count_chains(*both) for both in documents]
    shuffled = rng.sample(counts, len(counts))
    shards = [sum(shuffled[start::3], Counts()) for start in range(3)]
    assert sum(shards, Counts()) == sum(counts, Counts())
    assert sum(shards, Counts()).scores() == sum(counts, Counts()).scores()


def test_figures_of_a_stack_are_those_of_each():
    counts = [count_chains(["abc"], ["ab", "c"]), count_chains(["a", "b"], ["ab"])]
    figures = Counts.compute_metrics(np.stack([each.to_array() for each in counts]))
    for metric, rows in figures.items():
        assert rows.tolist() == [list(each.scores()[metric].values()) for each in counts]


def test_the_sparse_solver_agrees_with_the_dense_one(monkeypatch):
    rng = random.Random(0)
    key, response = (group_into_chains({m: rng.randrange(150) for m in range(500)}) for _ in "kr")
    dense = count_chains(key, response)
    monkeypatch.setattr(assignment, "_MAX_DENSE_CELLS", 0)
    assert count_chains(key, response) == dense


def test_a_long_chain_and_a_large_connected_component():
    chain = count_chains([range(3000)], [range(n, n + 3) for n in range(0, 3000, 3)]).tallies
    assert (chain["muc"][:2], chain["ceafm"].recalled) == ((2000, 2999), 3)
    # Every chain overlaps two of the other side's, so that all are one component.
    key, response = ([(n, n + 1) for n in range(first, 10_000, 2)] for first in (0, 1))
    assert count_chains(key, response).scores()["ceafe"]["f"] == 0.5

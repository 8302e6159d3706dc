import json
import re

import pytest
from parses import build_table, get_last_link

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.resolvers import MemberState, create_untrained_member
from spacy_arhybrid.resolvers.classic.decision_tree import DecisionTree, compute_features
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse

MET = "(nsubj Mary) met (dobj Susan) ."
SHE_LEFT = "(nsubj She) left ."
UNLIKELY_LEAF, LIKELY_LEAF = {"right": 1, "of": 10}, {"right": 9, "of": 10}


def load_tree(root):
    member = create_untrained_member("decision_tree_resolver")
    member.load_state(MemberState({"tree": root}))
    return member


def build_example(antecedent):
    """Label 30 copies of "Mary met Susan. She left.", with "She" linked to `antecedent`."""
    discourse = build_table(*[MET, SHE_LEFT, *["Wait/VB ."] * 5] * 30)
    matches = re.finditer(f"({antecedent}).*?(She)", discourse.docs[0].text)
    return label_discourse(
        discourse,
        [
            Supervision(
                Annotation.from_offsets([[match.span(1), match.span(2)] for match in matches])
            )
        ],
    )


def test_the_most_precise_leaf_wins_and_its_path_is_the_explanation():
    resolver = load_tree({"if": "a subject", "then": LIKELY_LEAF, "else": UNLIKELY_LEAF})
    expected = "Mary", "a subject: 9 of 10 such pairs were right"
    assert get_last_link(resolver, MET, SHE_LEFT) == expected


def test_an_explanation_keeps_the_narrowest_bound_on_each_side():
    name = "sentences back"
    inner = {"if": name, "at_most": 1, "then": LIKELY_LEAF, "else": UNLIKELY_LEAF}
    middle = {"if": name, "at_most": 3, "then": inner, "else": UNLIKELY_LEAF}
    resolver = load_tree({"if": name, "at_most": 0, "then": UNLIKELY_LEAF, "else": middle})
    explanation = get_last_link(resolver, MET, SHE_LEFT)[1]
    assert explanation.startswith("sentences back > 0, sentences back <= 1:")


def test_a_tie_goes_to_the_nearest_earlier_candidate():
    later = "(advcl (mark When) (nsubj she) left) , (nsubj Anna) waved ."
    assert get_last_link(load_tree(LIKELY_LEAF), MET, later)[0] == "Susan"


def test_of_later_candidates_a_tie_goes_to_the_nearest():
    sentence = "(advcl (mark When) (nsubj she) left) , (nsubj Anna) met (dobj Susan) ."
    assert get_last_link(load_tree(LIKELY_LEAF), sentence)[0] == "Anna"


def test_features_count_among_the_admitted_candidates():
    discourse = build_table(MET, "(nsubj Anna) lost (dobj (poss her) key) .")
    columns = compute_features(discourse, DecisionTree().find_admitted_pairs(discourse))
    assert columns["nearer candidates"].tolist() == [2, 1, 0]
    assert columns["candidates in this sentence"].tolist() == [1, 1, 1]
    assert columns["candidates in two sentences"].tolist() == [3, 3, 3]
    assert columns["the previous clause's subject"].tolist() == [True, False, False]


def test_a_group_agrees_with_they_but_not_firmly():
    discourse = build_table("(nsubj The team) met (dobj the fans/NNS) .", "(nsubj They) left .")
    columns = compute_features(discourse, DecisionTree().find_admitted_pairs(discourse))
    assert columns["firm agreement"].tolist() == [False, True]


@pytest.mark.parametrize("antecedent", ["Mary", "Susan"])
def test_fit_learns_the_preference_of_its_data_and_saves_it_as_json(antecedent):
    resolver = DecisionTree()
    resolver.fit([build_example(antecedent)])
    restored = load_tree(json.loads(json.dumps(resolver.get_state().parameters))["tree"])
    actual, explanation = get_last_link(restored, MET, SHE_LEFT)
    assert actual == antecedent
    assert explanation.endswith("30 of 30 such pairs were right")


def test_fit_is_seeded():
    first, second = DecisionTree(), DecisionTree()
    first.fit([build_example("Mary")], seed=3)
    second.fit([build_example("Mary")], seed=3)
    assert first.get_state() == second.get_state()


def test_fit_refuses_data_without_training_examples():
    for examples in ([], [build_example("Anna")]):
        with pytest.raises(ValueError, match="no training examples"):
            DecisionTree().fit(examples)

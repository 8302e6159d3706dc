import numpy as np
import pytest
from parses import build_doc, build_table, find_mention, get_mention_text

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers import create_member
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse
from spacy_arhybrid.selection import PRESETS, create_ensemble
from spacy_arhybrid.selection.barbu import BarbuHybrid
from spacy_arhybrid.selection.hybrid import SupportHybrid
from spacy_arhybrid.selection.predictions import Predictions, Sample
from spacy_arhybrid.selection.voting import Voting

KB = "kennedy_boguraev_resolver"
MEETING = ("(nsubj Ann) met (dobj Mary) .", "(nsubj She) left .")


def build_predictions(discourse, **members):
    """Each member links the last pronoun to the last mention with the given text."""
    predictions = {}
    for name, text in members.items():
        rows = [] if text is None else [(discourse.pronouns[-1], find_mention(discourse, text))]
        anaphor, antecedent = np.array(rows, dtype=int).reshape(-1, 2).T
        predictions[name] = discourse.annotate(anaphor, antecedent)
    return predictions


def select_antecedent(selector, discourse, chains=None, **members):
    chains = discourse.mentions.rows if chains is None else chains
    chosen = selector.select_pronouns(
        discourse, build_predictions(discourse, **members), chains
    ).links
    return get_mention_text(discourse, chosen.antecedent[-1]) if len(chosen.anaphor) else None


def fit_selector(selector, precisions, sentences=MEETING, doc_count=200):
    """Fit on many copies of a text about Ann, in which each member is right at its own rate."""
    doc, random = build_doc(*sentences), np.random.default_rng(0)
    discourse = Discourse.from_docs([doc] * doc_count)
    mentions, pronouns = discourse.mentions, discourse.pronouns
    gold = Supervision(
        Annotation.from_offsets(
            [[(0, 3), (mentions.start[pronouns[0]], mentions.end[pronouns[0]])]]
        )
    )
    ann = mentions.doc.searchsorted(np.arange(doc_count))
    predictions = {
        name: discourse.annotate(pronouns, ann + (random.random(doc_count) > rate))
        for name, rate in precisions.items()
    }
    selector.fit(
        [Sample(label_discourse(discourse, [gold] * doc_count), Predictions(predictions, {}))]
    )
    return selector


def test_the_majority_wins_a_vote():
    assert (
        select_antecedent(Voting(), build_table(*MEETING), a="Mary", b="Mary", **{KB: "Ann"})
        == "Mary"
    )


def test_a_tied_vote_goes_to_kennedy_and_boguraev():
    assert select_antecedent(Voting(), build_table(*MEETING), a="Mary", **{KB: "Ann"}) == "Ann"


def test_members_without_a_proposal_do_not_vote():
    assert select_antecedent(Voting(), build_table(*MEETING), a=None, b=None, c="Mary") == "Mary"
    assert select_antecedent(Voting(), build_table(*MEETING), a=None, b=None) is None


def test_barbus_hybrid_takes_the_proposal_that_was_most_often_right_in_its_cell():
    hybrid = fit_selector(BarbuHybrid(), {"a": 0.5, "b": 0.5, "c": 0.5})
    assert select_antecedent(hybrid, build_table(*MEETING), a="Mary", b="Mary", c="Ann") == "Ann"


def test_barbus_hybrid_falls_back_on_coarser_cells():
    hybrid = fit_selector(BarbuHybrid(), {"good": 0.9, "bad": 0.2})
    unseen = build_table("(nsubj Ann) told (dobj Mary) (ccomp (nsubj she) won) .")
    assert select_antecedent(hybrid, unseen, bad="Ann", good="Mary") == "Mary"


def test_barbus_hybrid_leaves_reflexives_to_kennedy_and_boguraev():
    hybrid = fit_selector(BarbuHybrid(), {"good": 0.9, KB: 0.1})
    discourse = build_table("(nsubj Ann) showed (dative Mary) (dobj herself) .")
    assert select_antecedent(hybrid, discourse, good="Ann", **{KB: "Mary"}) == "Mary"


def test_one_reliable_member_outweighs_two_unreliable_ones():
    hybrid = fit_selector(SupportHybrid(), {"good": 0.95, "a": 0.5, "b": 0.5})
    assert select_antecedent(hybrid, build_table(*MEETING), good="Mary", a="Ann", b="Ann") == "Mary"


def test_members_that_name_one_entity_by_different_mentions_support_each_other():
    hybrid = fit_selector(SupportHybrid(), {"a": 0.85, "b": 0.78, "c": 0.78}, doc_count=2000)
    discourse = build_table(
        "(nsubj Ann) met (dobj Mary) (prep as (pobj a nurse)) .", "(nsubj She) left ."
    )
    votes = {"a": "Ann", "b": "Mary", "c": "a nurse"}
    assert select_antecedent(hybrid, discourse, **votes) == "Ann"
    assert select_antecedent(hybrid, discourse, np.array([0, 1, 1, 3]), **votes) in (
        "Mary",
        "a nurse",
    )


def test_confidence_is_the_precision_and_the_explanation_names_the_cells():
    hybrid, discourse = (
        fit_selector(SupportHybrid(), {"a": 0.7}, doc_count=2000),
        build_table(*MEETING),
    )
    chosen = hybrid.select_pronouns(
        discourse, build_predictions(discourse, a="Ann"), discourse.mentions.rows
    ).links
    assert chosen.confidence[0] == pytest.approx(0.7, abs=0.03)
    assert chosen.explanation[0].startswith("he/she: a supports (previous sentence) +0.")


@pytest.mark.parametrize("kind", [BarbuHybrid, SupportHybrid])
def test_tables_survive_their_state_and_print(kind):
    original = fit_selector(kind(), {"good": 0.9, "bad": 0.2})
    copy = kind(original.get_state())
    assert str(copy) == str(original)
    assert "good" in str(copy)
    assert "previous sentence" in str(copy)


def test_a_member_without_tables_names_the_training_command():
    with pytest.raises(ValueError, match=r"'theirs' has no reliability tables.*arhybrid train"):
        create_ensemble("fast", {"theirs": create_member("external_resolver")})


def test_the_papers_preset_has_the_papers_members():
    assert list(create_ensemble("barbu2002").members) == list(PRESETS["barbu2002"])
    assert len(PRESETS["barbu2002"]) == 4

import numpy as np
import pytest
from parses import build_doc, build_table, find_mention

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse
from spacy_arhybrid.selection.hybrid import SupportHybrid
from spacy_arhybrid.selection.predictions import Predictions, Sample

NO_RIVAL = ("(nsubj Ann) bought (dobj a pump) .", "(nsubj She) left .")
TWO_RIVALS = ("(nsubj Ann) met (dobj Mary) (prep with (pobj Susan)) .", "(nsubj She) left .")


def build_sample(sentences, precision, doc_count=400):
    """The member links "She" to "Ann", which is correct in the fraction `precision` of the Docs."""
    discourse = Discourse.from_docs([build_doc(*sentences)] * doc_count)
    mentions, pronouns = discourse.mentions, discourse.pronouns
    pronoun = mentions.start[pronouns[0]], mentions.end[pronouns[0]]
    golds = [
        Supervision(Annotation.from_offsets([[(mentions.start[row], mentions.end[row]), pronoun]]))
        for row in (np.arange(doc_count) >= precision * doc_count).astype(int)
    ]
    annotation = discourse.annotate(pronouns, mentions.doc.searchsorted(np.arange(doc_count)))
    return Sample(label_discourse(discourse, golds), Predictions({"member": annotation}, {}))


def fit_selector(state=None):
    selector = SupportHybrid(state)
    selector.fit([build_sample(NO_RIVAL, 0.95), build_sample(TWO_RIVALS, 0.55)])
    return selector


def select_links(state, sentences, antecedent="Ann", entities=None):
    discourse = build_table(*sentences)
    annotation = discourse.annotate(discourse.pronouns[-1:], [find_mention(discourse, antecedent)])
    entities = discourse.mentions.rows if entities is None else np.array(entities)
    return SupportHybrid(state).select_pronouns(discourse, {"member": annotation}, entities).links


@pytest.fixture(scope="module")
def state():
    return fit_selector().get_state()


@pytest.fixture(scope="module")
def state_without_context(state):
    return {"members": state["members"]}


def test_the_confidence_is_the_precision_at_each_rival_count(state):
    assert select_links(state, NO_RIVAL).confidence[0] == pytest.approx(0.95, abs=0.03)
    assert select_links(state, TWO_RIVALS).confidence[0] == pytest.approx(0.55, abs=0.03)


def test_a_mention_of_the_chosen_entity_is_no_rival(state):
    links = select_links(state, TWO_RIVALS, entities=[0, 0, 2, 3])
    assert "context (rivals: 1)" in links.explanation[0]


def test_the_explanation_sums_to_the_log_odds_of_the_confidence(state):
    links = select_links(state, TWO_RIVALS)
    log_odds = sum(float(part.split()[-1]) for part in links.explanation[0].split(";"))
    assert "context (rivals: 2)" in links.explanation[0]
    assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(links.confidence[0], abs=0.03)


def test_tables_without_context_weights_ignore_the_rivals(state_without_context):
    first, second = (select_links(state_without_context, s) for s in (NO_RIVAL, TWO_RIVALS))
    assert first.confidence[0] == second.confidence[0] == pytest.approx(0.75, abs=0.02)
    assert "context" not in first.explanation[0]
    assert SupportHybrid(state_without_context).get_state() == state_without_context


def test_the_context_changes_no_link(state_without_context):
    links = select_links(state_without_context | {"context": {"intercept": -9}}, TWO_RIVALS)
    assert links.antecedent.tolist() == [0]
    assert links.confidence[0] < 0.01


def test_a_link_without_a_referent_is_not_adjusted(state_without_context):
    sentences = ("(nsubj He) arrived .", "(nsubj he) left .")
    adjusted, expected = (
        select_links(state_without_context | context, sentences, "He")
        for context in ({"context": {"intercept": 2}}, {})
    )
    assert adjusted.confidence.tolist() == expected.confidence.tolist() != []


def test_a_selector_of_format_1_fits_no_context():
    assert "context" not in fit_selector({"members": {}, "is_extended": False}).get_state()


def test_the_weights_are_saved_and_printed(state):
    selector = SupportHybrid(state)
    assert selector.get_state() == state
    assert "near rivals" in str(selector)

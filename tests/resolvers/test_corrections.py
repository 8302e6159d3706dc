from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from parses import build_doc, build_table, draw_docs, find_mention, get_mention_text
from pipelines import build_pipeline

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.nounless import compute_noun_factors
from spacy_arhybrid.discourse.plausibility import compute_link_factors
from spacy_arhybrid.discourse.topics import find_topics
from spacy_arhybrid.resolvers import create_member
from spacy_arhybrid.resolvers.neural.corrections import correct_options
from spacy_arhybrid.resolvers.ranker.network import CandidateScores
from spacy_arhybrid.resolvers.ranker.resolver import Ranker
from spacy_arhybrid.resolvers.ranker.rules import apply_corrections

ANNA = "(compound Anna) Berg/NNP ¶"
JOINED = "(nsubj She) joined ."


def get_topic(discourse):
    """Return the text of the last pronoun's topic, or None."""
    topics = find_topics(discourse)
    return topics and get_mention_text(discourse, topics.mention[-1])


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (("(nsubj Nora) left . ¶", ANNA, JOINED), "Anna Berg"),
        ((ANNA, "(nsubj He) joined ."), None),
        ((ANNA, "Career/NNP ¶", JOINED), "Anna Berg"),
        (("(amod Early) Life/NNP ¶", JOINED), None),
        (("Quillon/NNP ¶", "(nsubj It) works ."), "Quillon"),
        (("The scheduler/NN ¶", "(nsubj It) works ."), "The scheduler"),
        (("Installation/NNP ¶", "(nsubj It) works ."), None),
        (("Valves/NNS ¶", "(nsubj They) leak ."), "Valves"),
        ((ANNA, *["(nsubj Rain/NN) fell ."] * 4, JOINED), None),
        (("(nsubj Nora) left . ¶", ANNA, "(nsubj Rain/NN) fell . ¶", "Career/NN ¶", JOINED), None),
    ],
)
def test_a_heading_sets_the_topic_of_the_pronouns_that_agree(sentences, expected):
    assert get_topic(build_table(*sentences)) == expected


def test_a_topic_ends_with_its_doc():
    assert get_topic(Discourse.from_docs([build_doc(ANNA, JOINED), build_doc(JOINED)])) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Doctor: Maria Lopez\nPatient: Ana Ruiz\nAssessment: She has a fever.\n", "Ana Ruiz"),
        ("Company: Norvatek\nSector: Energy\nDescription: It builds turbines.\n", "Norvatek"),
        ("Name: Tom Reed\nRole: cook\n\nName: Ian Frost\nNotes: He is new.\n", "Ian Frost"),
        ("Author: Mary Hill\nStatus: draft\nSummary: She is a spy.\n", None),
    ],
)
def test_a_record_is_about_the_name_in_its_main_field(parse, text, expected):
    assert get_topic(Discourse.from_docs([parse(text)])) == expected


@pytest.mark.parametrize(
    ("sentence", "has_noun"),
    [
        ("(nsubj It) was (attr (poss my) sister) .", False),
        ("(nsubj That/DT) was (attr Maria) .", False),
        ("(nsubj It) was (attr the wind) .", False),
        ("(nsubj It) was (attr a mistake) .", False),
        ("(nsubj It) annoyed (dobj everyone) .", False),
        ("(nsubj This/DT) surprised (dobj her) .", False),
        ("(nsubj It) meant (ccomp (nsubj we) lost) .", False),
        ("(nsubj We) did (dobj it) .", False),
        ("(nsubj It) is/VBZ (attr a member (prep of (pobj NATO))) .", True),
        ("(nsubj It) was (attr the (amod largest) employer) .", True),
        ("(nsubj It) is/VBZ (attr Anna 's) .", True),
        ("(nsubj It) was (acomp empty) .", True),
        ("(nsubj It) hit (dobj her) .", True),
        ("(nsubj It) causes/VBZ (dobj fever) .", True),
    ],
)
def test_an_identifying_or_clausal_pronoun_disfavors_nouns(sentence, has_noun):
    assert (compute_noun_factors(build_table(sentence)).min() == 1) == has_noun


@pytest.mark.parametrize(
    ("sentence", "pronoun", "candidate", "is_plausible"),
    [
        ("Add (dobj some/DT (prep of (pobj (poss their) songs/NNS)))", "their", 0, False),
        ("Ask (dobj boys/NNS (prep with (pobj (poss their) dogs/NNS)))", "their", 0, True),
        ("(nsubj (det Which/WDT) song) has (dobj it)", "it", 0, False),
        ("(nsubj Ann) told (dobj Bob) (ccomp (nsubj they) won)", "they", 0, False),
        ("(nsubj Robin) said (ccomp (nsubj they) won)", "they", 0, True),
        ("(nsubj Mary) said (ccomp (nsubj (poss her) name) is (attr Rose))", "her", 0, False),
    ],
)
def test_an_implausible_link_has_a_factor_below_one(sentence, pronoun, candidate, is_plausible):
    discourse = build_table(sentence)
    rows = np.array([[find_mention(discourse, pronoun)], [candidate]])
    assert (compute_link_factors(discourse, *rows)[0] == 1) == is_plausible


@pytest.mark.parametrize(("subject", "expected"), [("The postman", True), ("The baker", False)])
def test_a_new_subject_supersedes_an_older_one(subject, expected):
    discourse = build_table(
        "(nsubj The baker) rose .", f"(nsubj {subject}) woke .", "(nsubj He) ate ."
    )
    factors = compute_link_factors(discourse, np.array([2, 2]), np.array([0, 1]))
    assert (factors < 1).tolist() == [expected, False]


@pytest.mark.parametrize(("earlier", "expected"), [([], 0.85), ([(0, 1.0)], 0)])
def test_a_main_subject_links_to_a_cataphor_without_an_antecedent(earlier, expected):
    discourse = build_table(
        "(nsubj Ann) slept .", "(advcl (mark Before) (nsubj she) left) , (nsubj Julia) ate ."
    )
    options = correct_options(discourse, discourse.head_words, [[], earlier, []], np.zeros(3))
    assert dict(options[2])[1] == pytest.approx(expected)


def test_a_neural_link_to_a_question_word_is_unlikely():
    discourse = build_table("(nsubj Who/WP) won ?", "(nsubj Ann) won .", "(nsubj She) left .")
    words = np.array([0, *discourse.head_words])
    options = correct_options(discourse, words, [[], [], [(0, 0.6), (1, 0.4)]], np.zeros(3))
    assert dict(options[2])[1] > 0.75


def test_a_neural_link_goes_to_a_topic_that_was_no_option():
    discourse = build_table("(nsubj Nora) left . ¶", ANNA, JOINED)
    options = correct_options(discourse, discourse.head_words, [[], [], [(0, 0.9)]], np.zeros(3))
    probabilities = dict(options[2])
    assert probabilities[1] > 0.9 > 0.1 > probabilities[0]


def test_a_neural_link_to_a_verb_survives_a_clausal_pronoun():
    discourse = build_table("(nsubj The board) resigned .", "(nsubj It) annoyed (dobj her) .")
    words = np.array([1, 2, *discourse.head_words[1:]])
    options = correct_options(discourse, words, [[], [], [(0, 0.6), (1, 0.3)], []], np.zeros(4))
    assert dict(options[2])[0] < 0.1
    assert dict(options[2])[1] == pytest.approx(0.3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(draw_docs())
def test_the_corrected_probabilities_are_distributions(doc):
    discourse = Discourse.from_docs([doc])
    if pronoun_count := len(discourse.pronouns):
        owner = discourse.pairs.owner
        uniform = 1 / (2 + np.bincount(owner, minlength=pronoun_count))
        scores = CandidateScores(uniform[owner], np.array([uniform, uniform]).T)
        corrected = apply_corrections(discourse, scores)
        totals = np.bincount(owner, corrected.pairs, pronoun_count) + corrected.none.sum(1)
        assert totals == pytest.approx(1)
        assert min(corrected.pairs.min(initial=0), corrected.none.min()) >= 0


def test_a_ranker_keeps_its_format_1_flag_in_its_state():
    state = create_member("ranker_resolver").get_state()
    ranker = Ranker()
    ranker.load_state(state)
    assert ranker.is_extended
    ranker.load_state(replace(state, parameters={"is_extended": False}))
    assert not ranker.is_extended
    assert ranker.get_state().parameters == {"is_extended": False}


@pytest.mark.parametrize("preset", ["fast", "balanced"])
def test_a_preset_follows_topics_and_leaves_an_identifying_it(parse, base_nlp, preset):
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset)
    doc = nlp(parse("Nora Vik leads the team.\n\nAnna Berg\n\nShe joined."))
    assert doc[-3]._.referent.text == "Anna Berg"
    doc = nlp(parse("The doorbell rang. It was the postman."))
    assert doc[4]._.anaphor_status == "non_referential"

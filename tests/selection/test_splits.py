import numpy as np
import pytest
from parses import build_doc, build_table, find_mention, get_mention_text
from pipelines import build_pipeline

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.groups import build_groups
from spacy_arhybrid.discourse.selectional import estimate_animacy
from spacy_arhybrid.selection.splits import add_split_antecedents, load_split_weights

MEETING = "(nsubj Hanna) met (dobj Felix) ."
LEAVING = "(nsubj They) left ."


def list_groups(*sentences):
    discourse = build_table(*sentences)
    groups = build_groups(discourse, discourse.names.entity)
    return [
        (get_mention_text(discourse, first), get_mention_text(discourse, second))
        for first, second in zip(groups.first, groups.second, strict=True)
    ]


def add_splits(discourse, *links):
    """Add splits to `links`: rows of an anaphor's text, an antecedent's text and a confidence."""
    rows = [[find_mention(discourse, text) for text in link[:2]] for link in links]
    anaphors, antecedents = np.array(rows, dtype=int).reshape(-1, 2).T
    selected = discourse.annotate(anaphors, antecedents, "", [link[2] for link in links])
    return add_split_antecedents(discourse, selected, load_split_weights())


def list_links(discourse, annotation, anaphor):
    links = annotation.links.take(annotation.links.anaphor == find_mention(discourse, anaphor))
    texts = [get_mention_text(discourse, row) for row in links.antecedent]
    return texts, links.confidence.max(initial=0)


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        ((MEETING, LEAVING), [("Hanna", "Felix")]),
        (("(nsubj Hanna) bought (dobj a kettle) .", LEAVING), []),
        (("(nsubj Hanna (cc and) (conj Felix)) slept .", LEAVING), []),
        (("(nsubj Hanna) slept .", "(nsubj Hanna) woke .", LEAVING), []),
        (("(nsubj Hanna) was (attr a nurse) .", LEAVING), []),
        (("(nsubj Hanna) slept .", "(nsubj Felix) saw (dobj them) ."), []),
        ((MEETING, *["(nsubj Rain/NN) fell ."] * 3, LEAVING), []),
    ],
)
def test_parts_are_recent_distinct_agents_that_binding_allows(sentences, expected):
    assert list_groups(*sentences) == expected


def test_a_split_is_two_links_with_one_confidence_and_a_reason():
    discourse = build_table(MEETING, LEAVING)
    annotation = add_splits(discourse)
    texts, confidence = list_links(discourse, annotation, "They")
    assert texts == ["Hanna", "Felix"]
    assert annotation.links.confidence.tolist() == [confidence] * 2
    assert 0.75 < confidence < 1
    assert annotation.links.explanation[0].startswith("split antecedent, at ")


def test_a_confident_link_to_a_plural_is_kept():
    discourse = build_table(
        "(nsubj Hanna) sent (dative Felix) (dobj the forms/NNS) .",
        "(nsubjpass They) (aux were) printed/VBN .",
    )
    annotation = add_splits(discourse, ("They", "the forms", 0.9))
    assert list_links(discourse, annotation, "They") == (["the forms"], 0.9)


def test_a_pronoun_as_a_part_gives_its_referent_and_its_doubt():
    discourse = build_table("(nsubj Hanna) woke .", "(nsubj She) met (dobj Felix) .", LEAVING)
    texts, high = list_links(discourse, add_splits(discourse, ("She", "Hanna", 1.0)), "They")
    _, low = list_links(discourse, add_splits(discourse, ("She", "Hanna", 0.5)), "They")
    assert texts == ["Hanna", "Felix"]
    assert low == pytest.approx(high / 2)


@pytest.mark.parametrize("links", [[("Their", "They", 0.99)], []])
def test_a_later_pronoun_inherits_the_split_at_a_lower_confidence(links):
    discourse = build_table(MEETING, LEAVING, "(nsubj (poss Their) taxi) waited .")
    annotation = add_splits(discourse, *links)
    texts, confidence = list_links(discourse, annotation, "Their")
    assert texts == ["They"]
    assert confidence < list_links(discourse, annotation, "They")[1]


def test_a_split_is_not_inherited_in_the_next_doc():
    docs = [build_doc(MEETING, LEAVING), build_doc("(nsubj (poss Their) taxi) waited .")]
    discourse = Discourse.from_docs(docs)
    assert list_links(discourse, add_splits(discourse), "Their")[0] == []


def test_a_declared_singular_they_is_not_split():
    discourse = build_table(MEETING, LEAVING, genders={"they": ["Hanna"]})
    annotation = add_splits(discourse, ("They", "Hanna", 0.6))
    assert list_links(discourse, annotation, "They")[0] == ["Hanna"]


@pytest.mark.parametrize(
    ("sentence", "expected_sign"),
    [
        ("(nsubj They) laughed .", 1),
        ("(nsubjpass They) (aux were) printed/VBN .", -1),
        ("(nsubj We) thanked (dobj them) .", 1),
        ("(nsubj (poss Their) wives/NNS) came .", 1),
        ("(nsubj They) glorbed .", 0),
    ],
)
def test_the_context_selects_a_person_or_a_thing(sentence, expected_sign):
    discourse = build_table(sentence)
    assert np.sign(estimate_animacy(discourse, discourse.pronouns)).tolist() == [expected_sign]


@pytest.mark.parametrize("preset", ["fast", "balanced"])
def test_a_preset_tells_people_from_things(parse, base_nlp, preset):
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset)
    for continuation, expected in {
        "were going to Rome together": ["Conrad", "Bianca"],
        "were printed on blue card": ["the tickets"],
    }.items():
        doc = nlp(parse(f"Conrad showed Bianca the tickets. They {continuation}."))
        assert [span.text for span in doc[6]._.referents] == expected


def test_the_barbu_preset_makes_no_split(parse, base_nlp):
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset="barbu2002")
    assert nlp(parse("Hanna met Felix. They took a taxi."))[4]._.referents == []

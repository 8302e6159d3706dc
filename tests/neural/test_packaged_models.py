"""`neural_resolver` and its presets, with the packaged weights."""

import pytest
import spacy
from pipelines import assert_consistent, build_pipeline, read_results
from spacy.tokens import Doc

from spacy_arhybrid.resolvers.neural.scorers import MAX_ANTECEDENT_COUNT

TEXT = "The farmers sold the apples before they went home."


@pytest.fixture(scope="module", params=["balanced", "accurate"])
def preset(request):
    return request.param


@pytest.fixture(scope="module")
def nlp(base_nlp, preset):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset)


def list_referents(doc):
    return [token._.referent.text for token in doc if token._.referent]


def test_a_link_has_a_reason_and_a_confidence(nlp, parse):
    doc = nlp(parse(TEXT))
    [link] = doc._.antecedent_links
    assert list_referents(doc) == ["The farmers"]
    assert "neural_resolver supports" in link.explanation
    assert 0.5 < link.confidence < 1


def test_two_people_keep_their_chains(nlp, parse):
    doc = nlp(parse('"I am late," said the queen. The king waited, and he smiled at her.'))
    assert list_referents(doc)[-2:] == ["The king", "the queen"]


def test_the_users_genders_hold(base_nlp, parse, preset):
    genders = {"he": ["Laura"], "she": ["David"]}
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset, genders=genders)
    assert list_referents(nlp(parse("Laura met David. He was late."))) == ["Laura"]


def test_a_saved_pipeline_keeps_the_preset(nlp, preset, parse, tmp_path):
    saved = spacy.blank("en")
    saved.add_pipe("hybrid_selector", config={"preset": preset})
    saved.to_disk(tmp_path)
    selector = spacy.load(tmp_path).get_pipe("hybrid_selector")
    assert read_results(selector(parse(TEXT))) == read_results(nlp(parse(TEXT)))


def test_the_preset_sets_the_size_of_a_chosen_member(base_nlp, preset, parse):
    members = ["hobbs_resolver", "neural_resolver"]
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset=preset, members=members)
    size = nlp.get_pipe("hybrid_selector").members["neural_resolver"].size
    assert size == {"balanced": "small", "accurate": "base"}[preset]
    assert list_referents(nlp(parse(TEXT))) == ["The farmers"]


def test_a_chain_continues_over_many_windows(base_nlp, parse):
    sentence = parse("Marta opened her bag.")
    doc = Doc.from_docs([sentence] * MAX_ANTECEDENT_COUNT)
    doc = build_pipeline(base_nlp.vocab, "neural_resolver")(doc)
    assert_consistent(doc)
    assert set(list_referents(doc)) == {"Marta"}
    assert max(len(chain.mentions) for chain in doc._.chains) == 2 * MAX_ANTECEDENT_COUNT


def test_another_tokenizer_gives_the_same_referent(base_nlp):
    doc = base_nlp(Doc(base_nlp.vocab, words="Mary-Ann Lee didn't find her key".split()))
    assert list_referents(build_pipeline(base_nlp.vocab, "neural_resolver")(doc)) == [
        "Mary-Ann Lee"
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [({"size": "large"}, "one of small, base"), ({"encoder": "copy"}, "set `size` to 'base'")],
)
def test_an_invalid_setting_is_refused(base_nlp, config, message):
    with pytest.raises(ValueError, match=message):
        build_pipeline(base_nlp.vocab, "neural_resolver", **config)


def test_saved_weights_of_another_size_are_refused(base_nlp):
    small, base = (
        build_pipeline(base_nlp.vocab, "neural_resolver", size=size).get_pipe("neural_resolver")
        for size in ("small", "base")
    )
    with pytest.raises(ValueError, match="has the size 'base', not 'small'"):
        small.from_bytes(base.to_bytes())


@pytest.mark.parametrize(
    ("phrase", "rest"),
    [
        ("My brother-in-law", "said that he would sell the car."),
        ("The ex-president's well-known son", "said that he would sell the car."),
        ("Dr. Jane Smith", "said that she would sell the car."),
        ('The "Blue Book"', "is old, and it has a torn cover."),
        ("Windows 11", "is new, and it has a dark theme."),
    ],
)
def test_a_referent_is_a_whole_phrase(nlp, parse, phrase, rest):
    assert list_referents(nlp(parse(f"{phrase} {rest}"))) == [phrase]


def test_the_it_of_weather_refers_to_nothing(nlp, parse):
    assert nlp(parse("It is raining."))[0]._.anaphor_status == "non_referential"


def test_a_selector_decides_all_links_of_a_member_that_ran_before_it(base_nlp, parse):
    text = "Acme hired Marta Lopez. The firm paid well, and I told my boss. The boss left the firm."
    doc = build_pipeline(base_nlp.vocab, "neural_resolver", "hybrid_selector", threshold=1)(
        parse(text)
    )
    assert doc._.resolver_links["neural_resolver"]
    assert doc._.antecedent_links == []


def test_no_pronoun_takes_a_name_of_the_other_gender(nlp, parse):
    assert list_referents(nlp(parse("Mr. Dunn opened the shop. She was late."))) == []

import json

import pytest
import spacy
from documents import add_gold, list_edges, parse_markup
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_arhybrid.corpora import add_clusters

GOLD = "[1 Marta] left early. The pump hit [2 a wall], and [2 it] fell. [1 She] came back."


def build_pipeline(base_nlp, *factories, **config):
    nlp = spacy.blank("en", vocab=base_nlp.vocab)
    for factory in factories:
        nlp.add_pipe(factory)
    nlp.add_pipe("error_analyzer", config=config)
    return nlp


@pytest.fixture
def parsed(parse):
    return parse(parse_markup(GOLD).text)


@pytest.fixture
def analyzed(base_nlp, parsed):
    return build_pipeline(base_nlp, "mitkov_resolver")(add_gold(parsed, GOLD))


def test_one_wrong_link_is_an_error_at_both_levels(analyzed):
    errors = analyzed._.errors
    assert [(error.level, error.kind) for error in errors] == [
        ("pronoun", "wrong"),
        ("chain", "recall"),
        ("chain", "precision"),
    ]
    assert list_edges(errors) == [("it", "The pump"), ("it", "a wall"), ("it", "The pump")]
    assert isinstance(errors[0].expected, Span)
    assert (errors[0].system, errors[0].expected.text) == ("mitkov_resolver", "a wall")


def test_no_gold_is_not_the_same_as_no_errors(base_nlp, parse):
    nlp = build_pipeline(base_nlp, "mitkov_resolver")
    doc = nlp(add_gold(parse("Marta lost her key."), "[1 Marta] lost [1 her] key."))
    assert doc._.errors == []
    doc.spans.clear()
    assert nlp(doc)._.errors is None


def test_errors_survive_saving(analyzed):
    records = json.loads(json.dumps(analyzed._.errors.to_records()))
    stored = DocBin(docs=[analyzed], store_user_data=True).to_bytes()
    (from_bin,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(analyzed.vocab)
    from_bytes = Doc(analyzed.vocab).from_bytes(analyzed.to_bytes())
    for doc in (from_bin, from_bytes, analyzed.copy()):
        assert doc._.errors.to_records() == records


def test_errors_move_with_their_text(analyzed, parse):
    expected = list_edges(analyzed._.errors)
    assert list_edges(Doc.from_docs([parse("A start."), analyzed])._.errors) == expected
    _, middle, last = (sentence.as_doc(copy_user_data=True) for sentence in analyzed.sents)
    assert list_edges(middle._.errors) == expected
    assert not last._.errors


def test_each_resolver_is_a_system(base_nlp, parsed):
    doc = build_pipeline(base_nlp, "mitkov_resolver", "hobbs_resolver")(add_gold(parsed, GOLD))
    assert set(doc._.errors.group_by("system")) == {"mitkov_resolver", "hobbs_resolver"}


def test_another_systems_span_groups_need_no_parse(base_nlp):
    nlp = build_pipeline(base_nlp, systems={"theirs": "coref"}, gold_prefix="key")
    doc = add_gold(nlp.make_doc("Marta lost her key."), "[1 Marta] lost [1 her] key.", "key")
    errors = nlp(add_gold(doc, "[1 Marta] lost her [1 key].", "coref"))._.errors
    assert errors.counts("kind") == {"unresolved": 1, "recall": 1, "precision": 1}
    assert {(error.system, error.cause) for error in errors} == {("theirs", None)}


def test_partial_gold(base_nlp, parsed):
    add_gold(parsed, GOLD.replace("[2 a wall]", "a wall").replace("[2 it]", "it"))
    assert len(build_pipeline(base_nlp, "mitkov_resolver")(parsed)._.errors) == 2
    assert len(build_pipeline(base_nlp, "mitkov_resolver", partial_gold=True)(parsed)._.errors) == 0
    parsed.user_data["complete"] = False
    assert len(build_pipeline(base_nlp, "mitkov_resolver")(parsed)._.errors) == 0


@pytest.mark.parametrize("spacing", [" ", "  "])
def test_scores_through_evaluate(base_nlp, parsed, spacing):
    marked = GOLD.replace(" ", spacing)
    reference = add_gold(base_nlp.make_doc(parse_markup(marked).text), marked)
    scores = build_pipeline(base_nlp, "mitkov_resolver").evaluate([Example(parsed, reference)])
    assert (scores["pronoun_success"], scores["pronoun_entity"]) == (0.5, 0.5)
    assert scores["coref_per_system"]["mitkov_resolver"]["conll"] == scores["coref_conll_f"] > 0


def test_scores_are_none_without_gold(base_nlp, parsed):
    scores = build_pipeline(base_nlp, "mitkov_resolver").evaluate([Example(parsed, parsed.copy())])
    assert scores["pronoun_success"] is None


def test_gold_without_a_system_is_refused(base_nlp, parsed):
    with pytest.raises(ValueError, match="no system to analyse"):
        build_pipeline(base_nlp)(add_gold(parsed, GOLD))


def test_docs_from_different_pipelines_are_not_analysed_together(base_nlp, analyzed, parse):
    nlp = build_pipeline(base_nlp, "hobbs_resolver")
    other = nlp(add_gold(parse(analyzed.text), GOLD))
    with pytest.raises(ValueError, match="same components"):
        nlp.get_pipe("error_analyzer").analyze([analyzed, other])


def test_an_unknown_tree_is_refused(base_nlp):
    with pytest.raises(ValueError, match="accessibility"):
        build_pipeline(base_nlp, tree="tallest")


def test_a_gold_mention_in_two_chains_is_reported(base_nlp, parsed):
    add_gold(parsed, GOLD).spans["gold_clusters_3"] = [parsed[:1]]
    with pytest.warns(UserWarning, match="two chains"):
        build_pipeline(base_nlp, "mitkov_resolver")(parsed)


def test_filtering_by_an_unknown_system_is_refused(analyzed):
    with pytest.raises(ValueError, match="Did you mean 'mitkov_resolver'"):
        analyzed._.errors.filter(system="mitkov_resolve")


def test_the_parts_of_a_split_antecedent_are_stored(base_nlp, parse):
    gold = parse_markup("[1 Hanna] met [2 Felix]. [3 They] left.")
    (hanna,), (felix,), (they,) = gold.clusters
    gold.set_annotation(gold.clusters, split_antecedents={they: [hanna, felix]})
    doc = parse(gold.text)
    add_clusters(doc, gold)
    (error,) = build_pipeline(base_nlp, "hobbs_resolver")(doc)._.errors.filter(level="pronoun")
    assert (error.cause, error.expected_parts) == ("split_antecedent", (doc[0:1], doc[2:3]))

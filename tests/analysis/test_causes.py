from pathlib import Path

import pytest
import spacy
from documents import add_gold, parse_markup
from parses import VOCAB, build_doc

from spacy_arhybrid import analysis, corpora
from spacy_arhybrid.annotation import Annotation, LayerHeader, LinkRow, MentionKind, write_layers

FILLER = "(nsubj We) slept ."


def find_errors(factory, gold, *sentences, **config):
    nlp = spacy.blank("en", vocab=VOCAB)
    nlp.add_pipe(factory, config=config)
    nlp.add_pipe("error_analyzer")
    return nlp(add_gold(build_doc(*sentences), gold))._.errors.filter(level="pronoun")


@pytest.mark.parametrize(
    ("cause", "gold", "sentences"),
    [
        (
            "outside_window",
            "[1 Marta] left. We slept. We slept. We slept. [1 She] came.",
            ["(nsubj Marta) left .", FILLER, FILLER, FILLER, "(nsubj She) came ."],
        ),
        (
            "agreement",
            "[1 The pump] broke. [1 They] leaked.",
            ["(nsubj The pump) broke .", "(nsubj They) leaked ."],
        ),
        ("binding", "[1 Marta] saw [1 her].", ["(nsubj Marta) saw (dobj her) ."]),
        (
            "outranked",
            "The pump hit [1 a wall]. [1 It] fell.",
            ["(nsubj The pump) hit (dobj a wall) .", "(nsubj It) fell ."],
        ),
        (
            "mention_missed",
            "The [1 water] pump broke. [1 It] froze.",
            ["(nsubj The (compound water) pump) broke .", "(nsubj It) froze ."],
        ),
        (
            "not_a_noun_phrase",
            "[1 Marta left]. [1 It] hurt.",
            ["(nsubj Marta) left .", "(nsubj It) hurt ."],
        ),
        (
            "mention_missed",
            "[1 The town's plans]. [1 They] failed.",
            ["(nsubj The town 's) plans/VBZ .", "(nsubj They) failed ."],
        ),
        (
            "mention_missed",
            "[1 The plans]. [1 They] failed.",
            ["The plans/VBZ .", "(nsubj They) failed ."],
        ),
        (
            "judged_referring",
            "[1 The pump] broke. It hurt.",
            ["(nsubj The pump) broke .", "(nsubj It) hurt ."],
        ),
        (
            "judged_pleonastic",
            "[1 The pump] broke. [1 It] seems that we slept.",
            [
                "(nsubj The pump) broke .",
                "(nsubj It) seems/VBZ (ccomp (mark that) (nsubj we) slept) .",
            ],
        ),
    ],
)
def test_the_cause_is_the_step_that_lost_the_antecedent(cause, gold, sentences):
    assert [error.cause for error in find_errors("mitkov_resolver", gold, *sentences)] == [cause]


def test_the_window_depends_on_the_resolver():
    gold = "[1 Marta] left. We slept. We slept. We slept. [1 She] came."
    sentences = ["(nsubj Marta) left .", FILLER, FILLER, FILLER, "(nsubj She) came ."]
    assert find_errors("hobbs_resolver", gold, *sentences) == []


def test_the_users_genders_are_part_of_what_the_resolver_did():
    arguments = (
        "mitkov_resolver",
        "[1 Marta] left. [1 She] came.",
        "(nsubj Marta) left .",
        "(nsubj She) came .",
    )
    assert find_errors(*arguments) == []
    assert find_errors(*arguments, genders={"he": ["Marta"]})[0].cause == "agreement"


SENTENCES = "(nsubj The pump) hit (dobj a wall) .", "(nsubj It) fell .", "(nsubj It) broke ."


def test_a_wrong_link_is_passed_on():
    gold = "[1 The pump] hit [2 a wall]. [2 It] fell. [1 It] broke."
    errors = find_errors("hobbs_resolver", gold, *SENTENCES)
    assert [error.cause for error in errors] == ["outranked", "inherited"]


def test_an_error_counts_the_pronouns_that_it_misleads():
    gold = "The pump hit [2 a wall]. [2 It] fell. [2 It] broke."
    assert [error.misled for error in find_errors("hobbs_resolver", gold, *SENTENCES)] == [1]


def test_a_right_link_below_the_threshold():
    arguments = "[1 Marta] left. [1 She] came.", "(nsubj Marta) left .", "(nsubj She) came ."
    (error,) = find_errors("hybrid_selector", *arguments, preset="barbu2002", threshold=1.0)
    assert (error.kind, error.cause) == ("unresolved", "below_threshold")


def test_a_selector_is_the_cause_only_if_a_member_was_right():
    members = ["mitkov_resolver", "kennedy_boguraev_resolver", "hobbs_resolver"]
    gold = "[1 The pump] hit [2 a wall]. [2 It] fell."
    (error,) = find_errors("voting_selector", gold, *SENTENCES[:2], members=members)
    assert error.cause == "no_member_right"
    assert [(p.member, p.antecedent.text, p.right) for p in error.proposals] == [
        (member, "The pump", False) for member in members
    ]


def test_every_pronoun_error_in_real_text_has_a_cause(base_nlp):
    gold = corpora.read(Path(__file__).parents[2] / "assets" / "manual.jsonl")
    voting = spacy.blank("en", vocab=base_nlp.vocab).add_pipe("voting_selector")
    docs = list(voting.pipe(base_nlp.pipe(document.text for document in gold)))
    errors = analysis.analyze(gold, docs=docs, members=True).errors.filter(level="pronoun")
    assert set(errors.counts("cause")) <= set(analysis.CAUSES)
    overruled = errors.filter(lambda e: e.expected and any(p.right for p in e.proposals))
    assert overruled == errors.filter(cause="selector_chose_wrong") != []


def find_causes(gold, doc, links, factory="hybrid_selector"):
    """Return each error's kind and cause, for a component that made `links` on `doc`."""
    annotation = Annotation.from_offsets(links=[LinkRow(*link) for link in links])
    kinds = list(map(int, MentionKind))
    header = LayerHeader("system", "selector", factory, {}, None, "", kinds, False, [], 0.0, 0.0)
    write_layers([doc], "system", [(header, annotation)])
    return [(error.kind, error.cause) for error in analysis.analyze([gold], docs=[doc]).errors]


def test_a_wrong_speaker(parse):
    gold = parse_markup("[1 Ann]: [1 I] left.\n[2 Tom]: [2 I] stayed.")
    (ann, first), (_, second) = gold.clusters
    causes = find_causes(gold, parse(gold.text), [(first, ann), (second, first)])
    assert causes == [("recall", "wrong_speaker"), ("precision", "wrong_speaker")]


def test_a_missed_split_antecedent(parse):
    gold = parse_markup("[1 Hanna] met [2 Felix]. [3 They] left.")
    (hanna,), (felix,), (they,) = gold.clusters
    gold.set_annotation(gold.clusters, split_antecedents={they: [hanna, felix]})
    assert find_causes(gold, parse(gold.text), [(they, felix)])[0] == ("wrong", "split_antecedent")


def test_a_description_is_unlinked_only_if_it_has_no_link(parse):
    gold = parse_markup("[1 Brantwell] sued [2 a bank]. [1 The retailer] won.")
    (_, retailer), (bank,) = gold.clusters
    assert find_causes(gold, parse(gold.text), []) == [("recall", "description_unlinked")]
    assert ("recall", None) in find_causes(gold, parse(gold.text), [(retailer, bank)])


@pytest.mark.parametrize(
    ("factory", "cause"),
    [("neural_resolver", "neural_mention_missed"), ("hybrid_selector", "mention_missed")],
)
def test_a_mention_that_no_member_found(factory, cause):
    gold = parse_markup("The [1 water] pump broke. We drank [1 the water].")
    doc = build_doc(
        "(nsubj The (compound water) pump) broke .", "(nsubj We) drank (dobj the water) ."
    )
    assert find_causes(gold, doc, [], factory) == [("recall", cause)]

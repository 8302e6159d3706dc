"""Registered members with their own mentions, and the selection of every kind of link."""

import re

import numpy as np
import pytest
import spacy
from parses import build_doc, build_table

from spacy_arhybrid import Resolver
from spacy_arhybrid.annotation import Annotation, Links, MentionKind, Mentions
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.alignment import align_annotations
from spacy_arhybrid.resolvers import create_member
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse
from spacy_arhybrid.selection import Ensemble
from spacy_arhybrid.selection.hybrid import SupportHybrid
from spacy_arhybrid.training.fitting import fit_members, fit_tables

SENTENCES = (
    "(nsubj (amod Old) Acme) sued (dobj Zenith) .",
    "(nsubj The retailer) won .",
    "(nsubj It) hurt .",
)


@spacy.registry.coref_members("phrase_linker")
class PhraseLinker(Resolver):
    """Links fixed pairs of phrases in every Doc. A phrase's head is its last word."""

    anaphor_kinds = tuple(MentionKind)

    def __init__(self, pairs):
        self.pairs = pairs

    @property
    def settings(self):
        return {"pairs": self.pairs}

    def resolve(self, discourse):
        text, doc_count = discourse.docs[0].text, len(discourse.docs)
        spans = [re.search(phrase, text).span() for pair in self.pairs for phrase in pair]
        heads = {(start, end): (text.rfind(" ", 0, end) + 1, end) for start, end in spans}
        mentions = Mentions.from_spans(
            spans * doc_count, heads, np.arange(doc_count).repeat(len(spans))
        )
        indices = np.arange(len(mentions))
        return Annotation(mentions, Links.build(indices[::2], indices[1::2]))


def list_links(discourse, annotation):
    text = discourse.docs[0].text
    return [(text[slice(*row.anaphor)], text[slice(*row.antecedent)]) for row in annotation.rows]


@pytest.mark.parametrize(("is_trusted", "extent"), [(False, "Old Acme"), (True, "Acme")])
def test_mentions_are_aligned_by_head_and_new_ones_are_added(is_trusted, extent):
    discourse = build_table(*SENTENCES)
    custom = PhraseLinker([("The retailer", "Acme"), ("It", "sued")]).resolve(discourse)
    parsed = discourse.annotate([3], [1])
    aligned, annotations = align_annotations(discourse, [parsed, custom], [custom] * is_trusted)
    assert len(aligned.mentions) == len(discourse.mentions) + 1
    assert list_links(aligned, annotations[0]) == [("It", "Zenith")]
    assert list_links(aligned, annotations[1]) == [("The retailer", extent), ("It", "sued")]


def train_ensemble(members, clusters):
    discourse = Discourse.from_docs([build_doc(*SENTENCES)] * 100)
    text = discourse.docs[0].text
    offsets = [[re.search(phrase, text).span() for phrase in cluster] for cluster in clusters]
    example = label_discourse(discourse, [Supervision(Annotation.from_offsets(offsets))] * 100)
    ensemble = Ensemble(members, SupportHybrid())
    results = fit_members(members, [example], [n for n, m in members.items() if m.is_trainable], 0)
    fit_tables(ensemble, results)
    return ensemble, results[0].example


@pytest.mark.parametrize("name", ["Old Acme", "Zenith"])
def test_the_selector_learns_which_member_to_trust_for_nouns(name):
    members = {
        phrase: create_member("phrase_linker", pairs=[("The retailer", phrase), ("It", "retailer")])
        for phrase in ("Old Acme", "Zenith")
    }
    ensemble, _ = train_ensemble(members, [[name, "The retailer", "It"]])
    discourse = build_table(*SENTENCES)
    annotation, _ = ensemble.run(discourse, {})
    assert list_links(discourse, annotation) == [("The retailer", name), ("It", "The retailer")]
    assert annotation.rows[0].confidence > 0.9
    assert annotation.rows[0].explanation.startswith("description: ")


def test_links_of_a_kind_that_a_member_did_not_declare_are_ignored(monkeypatch):
    monkeypatch.setattr(PhraseLinker, "anaphor_kinds", (MentionKind.THIRD_PERSON, MentionKind.NAME))
    member = create_member("phrase_linker", pairs=[("The retailer", "Zenith"), ("It", "retailer")])
    ensemble, _ = train_ensemble({"a": member}, [["Zenith", "The retailer", "It"]])
    discourse = build_table(*SENTENCES)
    aligned, results = ensemble.run_members(discourse, {})
    [declared] = ensemble.get_predictions(results).nominal.values()
    assert list_links(aligned, declared) == [("It", "The retailer")]


def test_a_costly_member_is_fitted_once_and_calibrated_on_other_documents():
    class CostlyLinker(PhraseLinker):
        is_costly_to_fit = True

        def fit(self, examples, seed=0):
            selections.append(examples[0].is_selected)

    selections = []
    members = {"costly": CostlyLinker([("It", "retailer")])}
    _, calibration_example = train_ensemble(members, [["The retailer", "It"]])
    [training_selection] = selections
    assert training_selection.sum() == 75
    assert (calibration_example.is_selected == ~training_selection).all()


def test_an_external_systems_chains_stay_whole(base_nlp, parse):
    nlp = spacy.blank("en", vocab=base_nlp.vocab)
    nlp.add_pipe("external_resolver")
    doc = parse("Acme sued Zenith. The retailer won. I said that I liked the lawsuit.")
    chains = [[doc[0:1], doc[4:6]], [doc[1:2], doc[13:15]], [doc[8:9], doc[11:12]]]
    for number, chain in enumerate(chains, 1):
        doc.spans[f"coref_clusters_{number}"] = chain
    assert [chain.mentions for chain in nlp(doc)._.chains] == chains


def test_an_unknown_member_names_the_registered_ones():
    with pytest.raises(ValueError, match=r"No member is registered as 'nobody'.*phrase_linker"):
        create_member("nobody")


@pytest.mark.parametrize(
    ("resolve", "message"),
    [
        (lambda discourse: None, "None, not an Annotation"),
        (lambda discourse: discourse.annotate([3], [99]), "not among its 8 mentions"),
        (lambda discourse: discourse.annotate([7], [0]), "a link between two Docs"),
        (lambda discourse: discourse.annotate([3], [0], "", [7.0]), "a confidence outside"),
        (lambda _: Annotation(Mentions.from_spans([(5, 500)]), Links.build()), "outside its text"),
    ],
)
def test_an_invalid_result_is_reported_under_the_members_name(resolve, message):
    member = create_member("phrase_linker", pairs=[])
    member.resolve = resolve
    discourse = Discourse.from_docs([build_doc(*SENTENCES)] * 2)
    with pytest.raises(ValueError, match=f"'phrase_linker' returned .*{message}"):
        Ensemble({"mine": member}, SupportHybrid()).run(discourse, {})

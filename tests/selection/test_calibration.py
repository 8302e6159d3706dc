"""Every component gives its links a confidence, and its thresholds hold."""

from pathlib import Path

import numpy as np
import pytest
from parses import build_doc
from pipelines import add_chains, assert_consistent, build_pipeline

from spacy_arhybrid import rewrite
from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.corpora import read
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.evaluation.rewriting import score_rewriting
from spacy_arhybrid.resolvers.supervision import Supervision, label_discourse
from spacy_arhybrid.selection.calibration import Calibration, Decision
from spacy_arhybrid.selection.presets import CLASSIC

TEXT = (
    "Marta lost her badge. Anna met Susan near the gate of the station. "
    "She said that it was shut. Marta sighed."
)
BUILT_IN = [
    *((factory, {}) for factory in CLASSIC),
    ("cogniac_resolver", {"high_precision": True}),
    ("voting_selector", {}),
    ("hybrid_selector", {"preset": "barbu2002"}),
]
COMPONENTS = [
    *BUILT_IN,
    ("external_resolver", {}),
    ("voting_selector", {"members": ["external_resolver", "hobbs_resolver"]}),
    ("voting_selector", {"members": ["mitkov_resolver", "ranker_resolver", "nominal_resolver"]}),
    ("hybrid_selector", {"preset": "barbu2002", "members": ["hobbs_resolver", "nominal_resolver"]}),
]


@pytest.fixture
def resolve_text(base_nlp, parse):
    def run_component(factory, **config):
        doc = add_chains(parse(TEXT), [0, 2], [5, 15])
        return build_pipeline(base_nlp.vocab, factory, **config)(doc)

    return run_component


@pytest.mark.parametrize(("factory", "config"), COMPONENTS)
def test_only_links_that_reach_rewrite_threshold_are_replaced(resolve_text, factory, config):
    doc = resolve_text(factory, **config)
    confidences = {link.anaphor.start_char: link.confidence for link in doc._.antecedent_links}
    assert all(0 < confidence < 1 for confidence in confidences.values())
    replaceable = [edit.start for edit in rewrite(doc, 0).edits]
    assert replaceable
    for threshold in (0.75, max(confidences[start] for start in replaceable), 1):
        edits = resolve_text(factory, rewrite_threshold=threshold, **config)._.resolved_edits
        expected = [start for start in replaceable if confidences[start] >= threshold]
        assert [edit.start for edit in edits] == expected


@pytest.mark.parametrize(("factory", "config"), COMPONENTS)
def test_only_links_that_reach_threshold_are_kept(resolve_text, factory, config):
    links = resolve_text(factory, **config)._.antecedent_links
    threshold = max(link.confidence for link in links)
    doc = resolve_text(factory, threshold=threshold, **config)
    assert [link.confidence for link in doc._.antecedent_links] == [threshold]
    assert_consistent(doc)


@pytest.mark.parametrize(("factory", "config"), BUILT_IN)
def test_an_unambiguous_pronoun_is_replaced_by_default(resolve_text, factory, config):
    assert resolve_text(factory, **config)._.resolved_text.startswith("Marta lost Marta's badge.")


@pytest.mark.parametrize(("factory", "config"), BUILT_IN)
def test_the_default_threshold_raises_precision_on_the_manuals(base_nlp, parse, factory, config):
    documents = read(Path(__file__).parents[2] / "assets" / "manual.jsonl")
    nlp = build_pipeline(base_nlp.vocab, factory, **config)
    docs = [nlp(parse(document.text)) for document in documents]
    precision = score_rewriting(docs, documents).precision
    assert precision >= 0.85
    assert precision > score_rewriting(docs, documents, threshold=0).precision


def test_confidence_is_the_rate_of_right_referents_and_not_of_right_links():
    doc_count = 1000
    doc = build_doc("(nsubj Ann) met (dobj Mary) .", "(nsubj She) left .", "(nsubj She) ran .")
    discourse = Discourse.from_docs([doc] * doc_count)
    mentions, pronouns = discourse.mentions, discourse.pronouns
    gold = Supervision(
        Annotation.from_offsets(
            [[(0, 3), *((mentions.start[row], mentions.end[row]) for row in pronouns[:2])]]
        )
    )
    # The second pronoun's link is always right. The first links to Ann in 70% of the Docs.
    antecedent = pronouns - 1
    antecedent[::2] -= np.arange(doc_count) % 10 < 7
    chosen = discourse.annotate(pronouns, antecedent)
    calibration = Calibration()
    calibration.fit(
        [Decision(label_discourse(discourse, [gold] * doc_count), chosen, {"a": chosen})]
    )
    restored = Calibration(calibration.get_state())
    confidence = restored.compute_confidences(discourse, chosen, {"a": chosen})[pronouns]
    assert confidence[1::2].mean() == pytest.approx(0.7, abs=0.02)
    assert confidence[1] > 0.9
    assert confidence[-1] < 0.1

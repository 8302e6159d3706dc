"""Thresholds, the choice of a name, and the scores."""

from types import SimpleNamespace

import numpy as np
import pytest

from spacy_arhybrid.annotation import Annotation, LinkRow, MentionKind
from spacy_arhybrid.corpora import Document
from spacy_arhybrid.evaluation.rewriting import RewritingScore, score_rewriting
from spacy_arhybrid.rewriting import Choice, rewrite
from spacy_arhybrid.rewriting.choices import choose_referents

NAME, NOUN, PRONOUN = (0, 8), (20, 31), (37, 39)
KINDS = {NAME: MentionKind.NAME, NOUN: MentionKind.NOUN, PRONOUN: MentionKind.THIRD_PERSON}


def build_resolution(to_noun, to_name):
    links = [LinkRow(PRONOUN, NOUN, to_noun, "", "r"), LinkRow(NOUN, NAME, to_name, "", "r")]
    annotation = Annotation.from_offsets(links=links)
    annotation.mentions.kind[:] = [KINDS[span] for span in annotation.mentions.spans]
    return SimpleNamespace(original=annotation, rewrite_thresholds={"r": 0.7})


@pytest.mark.parametrize(
    ("to_noun", "to_name", "chosen"),
    [
        (0.9, 0.9, [Choice(PRONOUN, NOUN, NAME)]),
        (0.8, 0.8, [Choice(PRONOUN, NOUN)]),
        (0.6, 1.0, []),
        (None, None, [Choice(PRONOUN, NOUN, NAME)]),
    ],
)
def test_a_name_is_used_only_if_the_whole_way_to_it_is_sure(to_noun, to_name, chosen):
    assert choose_referents(build_resolution(to_noun, to_name)) == chosen


def test_a_given_threshold_replaces_the_stored_one():
    assert choose_referents(build_resolution(0.6, 0.1), threshold=0.5) == [Choice(PRONOUN, NOUN)]


@pytest.mark.parametrize("threshold", [75, -0.1, float("nan"), float("inf"), "0.5", True, [0.5]])
def test_a_threshold_that_is_no_probability_is_refused(parse, threshold):
    with pytest.raises(ValueError, match="`threshold` is a probability from 0 to 1"):
        rewrite(parse("Omar sold his boat."), threshold)


@pytest.mark.parametrize("threshold", [0, 0.1, np.float32(0.1)])
def test_any_real_number_in_range_is_a_threshold(base_nlp, parse, threshold):
    doc = base_nlp.create_pipe("hobbs_resolver")(parse("Omar sold his boat."))
    assert rewrite(doc, threshold).text == "Omar sold Omar's boat."


def test_no_resolver_no_rewriting(parse):
    assert rewrite(parse("Omar sold his boat.")) is None


@pytest.mark.parametrize(
    ("clusters", "complete", "expected"),
    [
        ([[(0, 4), (10, 13)]], True, RewritingScore(1, 1, 2, 1)),
        ([[(0, 4), (10, 13)]], False, RewritingScore(1, 1, 1, 1)),
        ([[(0, 4), (20, 22)]], False, RewritingScore(1, 1, 1, 0)),
    ],
)
def test_scores_count_replacements_against_gold(base_nlp, parse, clusters, complete, expected):
    text = "Omar sold his boat. It leaked."
    doc = base_nlp.create_pipe("hobbs_resolver", config={"rewrite_threshold": 0.0})(parse(text))
    assert doc._.resolved_text == "Omar sold Omar's boat. Omar's boat leaked."
    score = score_rewriting([doc], [Document("d", text, clusters, complete=complete)])
    assert score == expected
    assert (score.precision, score.coverage) == (expected.correct / expected.replaced, 1)

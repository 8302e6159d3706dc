"""The scores before and after training."""

import pytest
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.selection import create_ensemble
from spacy_arhybrid.training import custom_corpus
from spacy_arhybrid.training.holdout import choose_held_out, report_change


@pytest.mark.parametrize(
    ("document_count", "share", "expected"), [(40, 0.2, 8), (10, 0.2, 2), (9, 0.2, 0), (40, 0, 0)]
)
def test_a_share_is_held_out_if_it_gives_an_interval(document_count, share, expected):
    assert choose_held_out(document_count, share, seed=0).sum() == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("fast", "barbu2002", "made it WORSE, by"),
        ("barbu2002", "fast", "made it better, by"),
        ("fast", "fast", "changed nothing"),
    ],
)
def test_the_report_says_which_way_the_scores_moved(
    base_nlp, parse, corpus, before, after, expected
):
    gold = corpora.read(corpus)
    docs = [parse(document.text) for document in gold]
    report = report_change(base_nlp, create_ensemble(before), create_ensemble(after), gold, docs)
    assert f"Pronouns with the right referent: training {expected}" in report
    assert ("Keep the previous pipeline" in report) == (after == "barbu2002")


def test_a_change_on_two_documents_is_not_reported_as_significant(base_nlp, parse, corpus):
    # Two copies of one document give an interval of width 0.
    gold = corpora.read(corpus)[::3]
    docs = [parse(document.text) for document in gold]
    ensembles = create_ensemble("barbu2002"), create_ensemble("fast")
    report = report_change(base_nlp, *ensembles, gold, docs)
    assert "With only 2 documents, intervals are too narrow." in report
    assert report.count("may be chance") == report.count("training made it") > 0


def test_training_does_not_see_the_documents_that_it_is_scored_on(corpus, tmp_path, monkeypatch):
    train_ensemble, document_counts = custom_corpus._train_ensemble, []

    def record_training(ensemble, example, options):
        document_counts.append(len(example.golds))
        return train_ensemble(ensemble, example, options)

    monkeypatch.setattr(custom_corpus, "_train_ensemble", record_training)
    options = "--preset fast --tables-only --hold-out 0.4".split()
    result = CliRunner().invoke(app, ["train", str(corpus), "-o", str(tmp_path / "out"), *options])
    assert result.exit_code == 0, result.output
    assert document_counts == [4]
    assert "Scores on 2 documents that training did not see" in result.stderr
    assert result.output.index("mitkov_resolver") < result.output.index("Scores on 2 documents")

import json
import re
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.resolvers import Resolver, create_member
from spacy_arhybrid.resolvers.members import serialize_member
from spacy_arhybrid.selection import create_ensemble
from spacy_arhybrid.training.custom_corpus import TrainingResult
from spacy_arhybrid.training.examples import label_documents
from spacy_arhybrid.training.excerpts import cut_excerpts
from spacy_arhybrid.training.folds import cross_validate

TEXT = "Marta lost her badge, so Peter lent her a spare key."


@pytest.fixture(scope="module")
def example(corpus, parse):
    documents = corpora.read(corpus)
    return label_documents(documents, [parse(document.text) for document in documents])


def run_train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def trained_directory(corpus, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("trained") / "out"
    result = run_train(corpus, "-o", output_directory, "--cache", output_directory.parent / "cache")
    assert result.exit_code == 0, result.output
    return output_directory


@pytest.fixture
def training_calls(monkeypatch):
    """Replace training with a mock that returns the shipped ensemble, and list each call's gold."""
    calls = []

    def record_training(nlp, gold, *arguments):
        calls.append(gold)
        return TrainingResult(create_ensemble("fast"))

    monkeypatch.setattr("spacy_arhybrid.cli.train.train_selector", record_training)
    # The detection of uncorrected output needs a parser, and these tests use a blank pipeline.
    monkeypatch.setattr(
        "spacy_arhybrid.cli.train.mark_corrected", lambda nlp, gold, *_: [True] * len(gold)
    )
    return calls


def train_on_blank_pipeline(*arguments):
    return run_train(*arguments, "--model", "blank:en")


def read_all_files(directory):
    return b"\n".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())


def test_the_output_has_no_corpus_text_or_local_path(trained_directory, corpus, private_words):
    content = read_all_files(trained_directory).lower()
    for private_text in (*private_words, str(corpus.parent), str(trained_directory.parent)):
        assert private_text.lower().encode() not in content
    base_strings = set(spacy.load("en_core_web_sm").vocab.strings)
    saved_strings = json.loads((trained_directory / "vocab" / "strings.json").read_bytes())
    assert set(saved_strings) <= base_strings


def test_the_metadata_is_the_new_pipelines_and_credits_the_base(trained_directory, base_nlp):
    meta = json.loads((trained_directory / "meta.json").read_bytes())
    assert (meta["lang"], meta["name"], meta["version"]) == ("en", "arhybrid_custom", "0.0.0")
    assert [meta[key] for key in ("author", "email", "url", "license")] == [""] * 4
    assert "performance" not in meta
    assert meta["requirements"] == [f"spacy_arhybrid>={version('spacy_arhybrid')}"]
    assert meta["sources"][0] == {
        "name": f"en_core_web_sm {base_nlp.meta['version']}",
        "author": "Explosion",
        "url": "https://explosion.ai",
        "license": "MIT",
    }
    assert meta["sources"][1:-1] == base_nlp.meta["sources"]


def test_the_model_path_of_a_retrained_selector_is_not_saved(
    trained_directory, corpus, tmp_path, training_calls
):
    nlp = spacy.blank("en")
    nlp.add_pipe("hybrid_selector", config={"model": str(trained_directory)})
    nlp.meta["requirements"] = ["spacy-arhybrid>=0.0.1", "other"]
    nlp.to_disk(tmp_path / "base")
    result = run_train(corpus, "-o", tmp_path / "out", "--model", tmp_path / "base")
    assert result.exit_code == 0, result.output
    assert trained_directory.parent.name.encode() not in read_all_files(tmp_path / "out")
    requirements = spacy.load(tmp_path / "out").meta["requirements"]
    assert requirements == ["other", f"spacy_arhybrid>={version('spacy_arhybrid')}"]


@pytest.mark.parametrize("output", [".", "../link", "../dangling_link"])
def test_the_working_directory_and_symlinks_are_valid_outputs(
    corpus, tmp_path, monkeypatch, training_calls, output
):
    (tmp_path / "empty").mkdir()
    (tmp_path / "link").symlink_to("empty")
    (tmp_path / "dangling_link").symlink_to("absent")
    monkeypatch.chdir(tmp_path / "empty")
    result = train_on_blank_pipeline(corpus, "-o", output)
    assert result.exit_code == 0, result.output
    assert spacy.load(Path(output)).pipe_names == ["hybrid_selector"]
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "dangling_link").is_symlink()


def test_an_unwritable_output_fails_before_training(corpus, tmp_path, training_calls):
    (tmp_path / "file").write_text("text")
    result = train_on_blank_pipeline(corpus, "-o", tmp_path / "file" / "out")
    assert result.exit_code == 1
    assert "Cannot write" in result.output
    assert training_calls == []


def test_the_result_is_kept_when_saving_fails(corpus, tmp_path, monkeypatch, training_calls):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "out" / "meta.json").mkdir(parents=True)
    result = train_on_blank_pipeline(corpus, "-o", tmp_path / "out", "--force")
    assert result.exit_code == 1
    recovery_directory = re.search(r"The result is in (.*): move", result.output)[1]
    assert spacy.load(recovery_directory).pipe_names == ["hybrid_selector"]


@pytest.mark.parametrize(
    ("flag", "expected"), [("--partial-gold", False), ("--complete-gold", True)]
)
def test_gold_options_reach_the_reader(tmp_path, training_calls, flag, expected):
    record = {"id": "a", "text": "Zoë lost her key.", "clusters": [[[0, 3], [9, 12]]]}
    gold_path = tmp_path / "gold.jsonl"
    gold_path.write_text(json.dumps(record, ensure_ascii=False), "latin-1")
    result = train_on_blank_pipeline(gold_path, "-o", tmp_path / "out", "--encoding=latin-1", flag)
    assert result.exit_code == 0, result.output
    [[document]] = training_calls
    assert (document.text, document.complete) == (record["text"], expected)


def test_the_output_loads_as_a_pipeline_and_as_a_selectors_model(trained_directory, parse):
    nlp = spacy.load(trained_directory)
    ranker = nlp.get_pipe("hybrid_selector").ensemble.members["ranker_resolver"]
    assert serialize_member(ranker) != serialize_member(create_member("ranker_resolver"))
    assert nlp(TEXT)[2]._.referent.text == "Marta"
    selector = spacy.blank("en").add_pipe(
        "hybrid_selector", config={"model": str(trained_directory)}
    )
    confidences = [
        [link.confidence for link in doc._.antecedent_links]
        for doc in (selector(parse(TEXT)), nlp(TEXT))
    ]
    assert confidences[0] == confidences[1]


def test_a_system_that_is_always_correct_gets_a_high_weight(corpus, tmp_path):
    result = run_train(
        corpus, "-o", tmp_path / "out", "--tables-only", f"--external=theirs={corpus}"
    )
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "out")
    for antecedent in (slice(0, 2), slice(3, 5)):
        doc = nlp.make_doc("The truck hit the wall, and it fell.")
        doc.spans["theirs_1"] = [doc[antecedent], doc[7:8]]
        assert nlp(doc)[7]._.referent.text == doc[antecedent].text


def test_a_non_empty_directory_is_not_overwritten(corpus, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = run_train(corpus, "-o", tmp_path)
    assert result.exit_code == 1
    assert "is not empty" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_the_taught_option_is_refused_without_shipped(corpus, tmp_path):
    result = run_train(corpus, "-o", tmp_path / "out", "--taught", "distilled_ranker")
    assert result.exit_code == 2
    assert "--shipped" in result.output


def test_a_corpus_that_is_too_small_is_refused_and_leaves_nothing(tmp_path):
    record = {"id": "a", "text": "Ann lost her key.", "clusters": [[[0, 3], [9, 12]]]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(record))
    result = run_train(tmp_path / "gold.jsonl", "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "needs at least 20" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["gold.jsonl"]


@spacy.registry.coref_members("memorizer")
class Memorizer(Resolver):
    """Links every pronoun, and is sure of exactly those that it was fitted on."""

    def fit(self, examples, seed=0):
        self.training_mask = examples[0].is_labeled

    def resolve(self, discourse):
        rows = discourse.pronouns
        return discourse.annotate(rows, rows - 1, "", self.training_mask[rows].astype(float))


def test_out_of_fold_proposals_come_from_a_fit_that_did_not_see_them(example):
    member = create_member("memorizer")
    (annotation,) = cross_validate(member, [example], 0, lambda: None)
    assert sorted(annotation.links.anaphor) == example.discourse.pronouns.tolist()
    assert not annotation.links.confidence.any()
    assert member.resolve(example.discourse).links.confidence.all()


def test_excerpts_keep_their_documents_fold_and_mostly_their_antecedents(example):
    excerpts = cut_excerpts(example, 0)
    source_docs = example.discourse.docs
    assert len(excerpts.source) > 20
    for doc, source in zip(excerpts.discourse.docs, excerpts.source, strict=True):
        assert doc.text.strip() in source_docs[source].text
    pronouns = excerpts.discourse.pronouns
    assert np.mean(excerpts.is_named[pronouns[excerpts.entity[pronouns] >= 0]]) > 0.8

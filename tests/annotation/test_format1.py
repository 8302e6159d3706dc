"""Pipelines and Docs that release 0.1.0 saved. tests/fixtures/format1/README.md describes them."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
import spacy
from pipelines import read_results
from spacy.tokens import DocBin

from spacy_arhybrid import rewrite

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
# The release gave these no confidence, or an uncalibrated one.
RECALIBRATED = ["barbu2002", "from_model", "voting", "mitkov", "decision_tree"]


@pytest.fixture(scope="module")
def pipeline_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("format1")
    with tarfile.open(FIXTURES / "pipelines.tar.xz") as archive:
        archive.extractall(directory)
    return directory


@pytest.fixture
def load_pipeline(pipeline_directory, base_nlp):
    """Load a saved pipeline without the base model's components, as the inputs are parsed."""

    def load(name, **settings):
        directory = pipeline_directory / name
        shutil.copy(base_nlp.path / "meta.json", directory)
        component_name = next(path.name for path in directory.iterdir() if path.is_dir())
        return spacy.load(
            directory,
            vocab=base_nlp.vocab,
            exclude=[*base_nlp.component_names, "vocab", "tokenizer"],
            config={f"components.{component_name}.{k}": value for k, value in settings.items()},
        )

    return load


def read_docs(name, vocab):
    return list(DocBin().from_disk(FIXTURES / f"{name}.spacy").get_docs(vocab))


def read_expected(name):
    lines = (FIXTURES / "expected" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def resolve_inputs(nlp):
    return [read_results(nlp(doc)) for doc in read_docs("parsed", nlp.vocab)]


def list_links(outputs):
    return [
        (index, link["anaphor"]["start"], link["anaphor"]["end"], *link["antecedent"].values())
        for index, output in enumerate(outputs)
        for link in output["links"]
    ]


def list_confidences(outputs):
    return [link["confidence"] for output in outputs for link in output["links"]]


@pytest.mark.parametrize("name", ["fast", "trained", *RECALIBRATED])
def test_a_pipeline_gives_the_same_links_and_chains(load_pipeline, name):
    actual, expected = resolve_inputs(load_pipeline(name)), read_expected(name)
    assert list_links(actual) == list_links(expected)
    assert [output["chains"] for output in actual] == [output["chains"] for output in expected]
    if name not in RECALIBRATED:
        assert list_confidences(actual) == pytest.approx(list_confidences(expected), abs=0.002)


@pytest.mark.parametrize("name", ["accurate", "encoder"])
def test_an_encoder_pipeline_gives_the_same_links_up_to_rounding(load_pipeline, name):
    pytest.importorskip("torch", reason="needs the encoder extra")
    actual = set(list_links(resolve_inputs(load_pipeline(name))))
    expected = set(list_links(read_expected(name)))
    # The release ran the encoder in 8 bits.
    assert len(actual & expected) >= 0.97 * max(len(actual), len(expected))


@pytest.mark.parametrize("name", RECALIBRATED)
def test_a_pipeline_without_calibration_tables_uses_the_shipped_ones(load_pipeline, name):
    nlp = load_pipeline(name)
    [(factory, _)] = nlp.pipeline
    config = {"preset": "barbu2002"} if factory == "hybrid_selector" else {}
    current = spacy.blank("en", vocab=nlp.vocab)
    current.add_pipe(factory, config=config)
    confidences = list_confidences(resolve_inputs(nlp))
    assert None not in confidences
    assert confidences == list_confidences(resolve_inputs(current))


def test_a_pipeline_loads_whole_with_the_base_models_files(pipeline_directory, base_nlp, tmp_path):
    shutil.copytree(base_nlp.path, tmp_path, dirs_exist_ok=True)
    shutil.copytree(pipeline_directory / "fast", tmp_path, dirs_exist_ok=True)
    nlp = spacy.load(tmp_path)
    assert nlp.pipe_names == [*base_nlp.pipe_names, "hybrid_selector"]
    assert nlp("Robin lost their keys.")[2]._.referent.text == "Robin"
    assert nlp.get_pipe("hybrid_selector").source.genders["he"] == ["Ke$ha"]


@pytest.mark.parametrize("other_model", [None, "trained"])
def test_a_pipeline_ignores_the_present_content_of_its_model_directory(
    load_pipeline, pipeline_directory, tmp_path, monkeypatch, other_model
):
    monkeypatch.chdir(tmp_path)
    Path("barbu2002").mkdir()
    if other_model:
        shutil.copytree(pipeline_directory / other_model, "barbu2002", dirs_exist_ok=True)
    actual = resolve_inputs(load_pipeline("from_model"))
    assert list_links(actual) == list_links(read_expected("from_model"))


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("barbu2002", "preset", "fast"),
        ("trained", "preset", "barbu2002"),
        ("fast", "model", "another_model"),
        ("voting", "members", ["hobbs_resolver"]),
    ],
)
def test_an_override_that_the_saved_state_contradicts_is_refused(load_pipeline, name, key, value):
    with pytest.raises(ValueError, match=f"Leave out `{key}`"):
        load_pipeline(name, **{key: value})


def test_docs_give_the_same_links_chains_text_and_errors(base_nlp):
    expected = read_expected("annotated")
    assert any(output["errors"] for output in expected)
    assert [read_results(doc) for doc in read_docs("annotated", base_nlp.vocab)] == expected


def test_links_without_a_confidence_refuse_a_threshold_until_resolved_again(
    load_pipeline, base_nlp
):
    doc = next(
        doc
        for doc in read_docs("annotated", base_nlp.vocab)
        if {link.resolver for link in doc._.antecedent_links} == {"mitkov_resolver"}
    )
    assert rewrite(doc, 0).text == doc._.resolved_text != doc.text
    with pytest.raises(ValueError, match=r"'mitkov_resolver'.*without a confidence. Run"):
        rewrite(doc, 1)
    assert rewrite(load_pipeline("mitkov")(doc), 1).text == doc.text

"""From raw text to training data: `resolve --format brat`, correction, and `train`."""

import json
import re
from pathlib import Path

import pytest
from invocation import run_command

from spacy_arhybrid import corpora
from spacy_arhybrid.cli import train
from spacy_arhybrid.selection import create_ensemble
from spacy_arhybrid.training.custom_corpus import TrainingResult

TEXTS = {
    "plain": "Rain fell all day.",
    "linked": "Daniel parked his van.\r\n\r\nMarta lost her badge.",
    "unresolved": "She left early. It is raining.",
}
LONG_TEXT = " ".join(
    f"{name} parked her van, and she locked it."
    for name in ("Marta", "Anna", "Irene", "Lena", "Julia", "Sofia")
)


@pytest.fixture
def collection(run_resolve):
    records = (json.dumps({"id": name, "text": text}) for name, text in TEXTS.items())
    Path("texts.jsonl").write_text("\n".join(records))
    result = run_resolve("texts.jsonl", "-f", "brat", "-o", "collection")
    assert result.exit_code == 0, result.output
    return Path("collection")


@pytest.fixture
def training_calls(monkeypatch):
    """Replace training with a mock, and list the ids of each call's gold and external documents."""
    calls = []

    def record_training(nlp, gold, preset, methods, systems, *arguments):
        calls.append([d.id for documents in (gold, *systems.values()) for d in documents])
        return TrainingResult(create_ensemble("fast"))

    monkeypatch.setattr(train, "train_selector", record_training)
    return calls


def remove_first_relation(path):
    path.write_text(re.sub(r"R1\t.*\n", "", path.read_text()))


def test_a_collection_has_the_least_confident_document_first(collection):
    names = sorted(path.stem for path in collection.glob("*.ann"))
    assert names == ["00001-unresolved", "00002-linked", "00003-plain"]
    documents = corpora.read(collection)
    assert {document.id: document.text for document in documents} == TEXTS
    chains = [list(map(documents[1].get_text, chain)) for chain in documents[1].clusters]
    assert chains == [["Daniel", "his"], ["Marta", "her"]]


def test_an_unresolved_pronoun_is_a_mention_unless_it_is_pleonastic(collection):
    lines = (collection / "00001-unresolved.ann").read_text().splitlines()
    assert lines == ["T1\tMention 0 3\tShe", "#1\tAnnotatorNotes T1\tUnresolved."]


@pytest.mark.parametrize("options", [[], ["-o", "-"], ["-o", "out", "--explain"]])
def test_a_collection_needs_a_directory_and_has_no_explanations(run_resolve, options):
    assert run_resolve("a.txt", "-f", "brat", *options).exit_code == 2


def test_a_collection_replaces_no_corrections_and_no_inputs(run_resolve, collection):
    assert "--force" in run_resolve("a.txt", "-f", "brat", "-o", "collection").stderr
    result = run_resolve("collection", "-f", "brat", "-o", "collection", "--force")
    assert "also an input" in result.stderr


def test_a_failed_record_is_left_out_of_a_collection(run_resolve):
    result = run_resolve("-f", "brat", "-o", "out", input='{"text": "He left."}\n{"text": 1}\n')
    assert result.exit_code == 1
    assert [document.text for document in corpora.read(Path("out"))] == ["He left."]


def test_a_wholly_uncorrected_collection_is_refused(collection, training_calls):
    result = run_command("train collection -o model -m blank:en", status=1)
    assert "All 3 document(s) are a resolver's uncorrected output" in result.stderr
    assert not training_calls
    run_command("train collection -o model -m blank:en --keep-uncorrected")
    assert training_calls == [["unresolved", "linked", "plain"]]


def test_only_corrected_and_reviewed_documents_are_trained_on(collection, training_calls):
    run_command("convert collection -o theirs.jsonl")
    remove_first_relation(collection / "00002-linked.ann")
    result = run_command("train collection -o first -m blank:en --external other=theirs.jsonl")
    assert "Left out 2 of 3 documents" in result.stderr
    with (collection / "00001-unresolved.ann").open("a") as file:
        file.write("A1\tReviewed T1\n")
    run_command("convert collection -o gold.jsonl")
    run_command("train gold.jsonl -o second -m blank:en")
    assert training_calls == [["linked", "linked"], ["unresolved", "linked"]]


@pytest.mark.parametrize("format", ["jsonl", "spacy", "conllu", "conll"])
def test_uncorrected_output_is_refused_in_other_formats(run_resolve, training_calls, format):
    run_resolve("-o", f"out.{format}", input=LONG_TEXT)
    result = run_command(f"train out.{format} -o model", status=1)
    assert "uncorrected output" in result.stderr


def test_train_passes_the_encoder_to_the_accurate_preset(collection, training_calls, monkeypatch):
    encoders = []

    def record_encoder(preset, members, **settings):
        encoders.append((preset, settings.get("encoder")))
        return create_ensemble("fast")

    monkeypatch.setattr("spacy_arhybrid.pipeline.selector.create_ensemble", record_encoder)
    Path("encoder").mkdir()
    command = "train collection -o model -m blank:en --keep-uncorrected --encoder encoder"
    assert "--encoder requires --preset accurate" in run_command(command, status=2).stderr
    run_command(f"{command} --preset accurate")
    assert set(encoders) == {("accurate", str(Path("encoder").resolve()))}

"""`resolve` reads a record's `speaker_turns`, as `analyze` and `evaluate` do."""

import json
from pathlib import Path

import pytest

from spacy_arhybrid import corpora

TEXT = "I have the key. I lost the map. I will drive."
TURNS = [[[0, 15], "Ann"], [[16, 31], "Bob"], [[32, 45], "Ann"]]


@pytest.fixture
def resolve_record(run_resolve):
    def run_on_record(record, *options):
        Path("in.jsonl").write_text(json.dumps(record))
        return run_resolve("in.jsonl", *options)

    return run_on_record


def test_speaker_turns_determine_first_person_chains(resolve_record):
    result = resolve_record({"text": TEXT, "speaker_turns": TURNS})
    assert json.loads(result.stdout)["predicted_clusters"] == [[[0, 1], [32, 33]]]


@pytest.mark.parametrize("output", ["out.conll", "out.conllu", "out.spacy"])
def test_speaker_turns_are_written_to_corpus_formats(resolve_record, output):
    resolve_record({"text": TEXT, "speaker_turns": TURNS}, "-o", output)
    [document] = corpora.read(output, system=True)
    assert list(document.speakers.values()) == ["Ann", "Bob", "Ann"]


@pytest.mark.parametrize(
    ("record", "options"),
    [
        ({"text": TEXT, "speaker_turns": 3}, []),
        ({"text": TEXT, "speaker_turns": [{"name": "Ann"}]}, []),
        ({"text": TEXT, "title": "Keys", "speaker_turns": TURNS}, ["--text-field", "title"]),
    ],
)
def test_an_unrelated_speaker_turns_field_is_copied(resolve_record, record, options):
    result = resolve_record(record, *options)
    assert result.exit_code == 0
    assert json.loads(result.stdout).items() >= record.items()


def test_a_turn_outside_the_text_fails_its_record(resolve_record):
    result = resolve_record({"text": TEXT, "speaker_turns": [[[0, 99], "Ann"]]})
    assert result.exit_code == 1
    assert 'in.jsonl:1: in "speaker_turns", expected a span within' in result.stderr

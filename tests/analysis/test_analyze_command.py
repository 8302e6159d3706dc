import json

import pytest
import spacy
from documents import parse_markup
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app

GOLD = "[1 Marta] left early. The pump hit [2 a wall], and [2 it] fell. [1 She] came back."
SYSTEM = "[1 Marta] left early. [2 The pump] hit a wall, and [2 it] fell. [1 She] came back."


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, base_nlp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy, "load", lambda name: base_nlp)
    for name, marked in {"gold.jsonl": GOLD, "a/out.conll": SYSTEM, "b/out.conllu": GOLD}.items():
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as stream:
            corpora.write([parse_markup(marked)], stream, corpora.Format.from_path(path))


def run_analyze(*arguments):
    return CliRunner().invoke(app, ["analyze", "gold.jsonl", *arguments])


def test_systems_in_any_mix_of_formats():
    data = json.loads(run_analyze("a/out.conll", "b/out.conllu", "--json").stdout)
    assert data["systems"] == ["a/out.conll", "b/out.conllu"]
    assert [(error["system"], error["kind"]) for error in data["errors"]] == [
        ("a/out.conll", kind) for kind in ("wrong", "recall", "precision")
    ]
    assert data["errors"][0]["categories"]["function"] == "subject"


def test_our_resolver_beside_another_system(tmp_path):
    result = run_analyze(
        "theirs=a/out.conll", "--resolver", "mitkov_resolver", "--html", "report.html"
    )
    assert "was outranked" in result.stdout
    assert "theirs" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_without_a_system_the_default_preset_runs():
    systems = json.loads(run_analyze("--members", "--json").stdout)["systems"]
    assert systems[0] == "balanced"
    assert "neural_resolver" in systems


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.conll"], "absent.conll"),
        (["a/out.conll", "--html", "gold.jsonl"], "also an input"),
        (["a", "--html", "a/out.conll"], "also an input"),
    ],
)
def test_bad_input_gets_a_message(arguments, message):
    result = run_analyze(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr

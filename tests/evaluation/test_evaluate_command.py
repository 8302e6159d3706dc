import json
from pathlib import Path

import pytest
import spacy
from documents import parse_markup
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.evaluation.datasets import read_winobias

GOLD = (
    "[1 Marta] bought [2 a pump] and [3 a hose]. "
    "[1 She] said [2 the pump] leaks. [3 The hose] is fine."
)
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "1\tMarta met Peter, and she waved.\tshe\t21\tMarta\t0\tTRUE\tPeter\t10\tFALSE\t\n"
    "2\tMarta met Peter, and he waved.\the\t21\tMarta\t0\tFALSE\tPeter\t10\tTRUE\t\n"
)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch, base_nlp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy, "load", lambda name: base_nlp)
    with Path("custom.jsonl").open("wb") as stream:
        corpora.write([parse_markup(GOLD)], stream, "jsonl")


def run_evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", *arguments, "--output", "out/results.json"])


def read_results():
    return json.loads(Path("out/results.json").read_text(encoding="utf-8"))["corpora"]


def write_file(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")


def test_it_says_what_it_used_and_how_to_get_the_rest():
    result = run_evaluate("custom.jsonl", "--converted", "absent", "--public=")
    assert "Used: custom.jsonl." in result.stderr
    assert all(f"{name} was not found" in result.stderr for name in ("GUM", "GAP", "WinoBias"))
    scores = read_results()["custom.jsonl"]["scores"]
    for system in ("mitkov_resolver", "voting", "barbu2002", "fast"):
        assert system in result.stdout
        assert scores[system]["success"] == 1
    assert [system for system in scores if "conll" in scores[system]] == ["fast", "balanced"]


def test_gap_and_winobias_have_separate_measures():
    write_file("public/gap/gap-validation.tsv", GAP)
    write_file(
        "public/winobias/pro_stereotyped_type1.txt.dev", "1 [The nurse] said [she] was late.\n"
    )
    run_evaluate("--public", "public")
    gap = read_results()["gap-validation"]["scores"]["mitkov_resolver"]
    assert (gap["overall"]["f"], gap["bias"]) == (1, 1)
    assert read_results()["winobias"]["scores"]["mitkov_resolver"] == {"pro_type1": 1}


def test_winobias_as_windows_saves_it():
    Path("anti_stereotyped_type2.txt").write_bytes(
        b"\xef\xbb\xbf1 Al met [the cook] and told [her] that [she] won.\r\n\r\n"
    )
    (document,) = read_winobias(Path("anti_stereotyped_type2.txt"))
    assert list(map(document.get_text, document.clusters[0])) == ["the cook", "her"]


def test_a_mention_that_cuts_a_token_is_reported():
    with Path("custom.jsonl").open("wb") as stream:
        corpora.write([parse_markup("The [1 Mac]intosh broke. [1 It] was old.")], stream, "jsonl")
    assert "cut a token: 1" in run_evaluate("custom.jsonl").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--oracle", "--converted", "absent"], "GUM was not found"),
        (["--oracle", "custom.jsonl"], "no dependency trees"),
    ],
)
def test_bad_input_gets_a_message(arguments, message):
    result = run_evaluate(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_gold_chains_under_another_key():
    write_file(
        "other.jsonl", Path("custom.jsonl").read_text("utf-8").replace('"clusters"', '"entities"')
    )
    assert run_evaluate("other.jsonl", "--gold-prefix", "entities").exit_code == 0
    assert read_results()["other.jsonl"]["scores"]["mitkov_resolver"]["success"] == 1


def test_the_results_never_replace_a_file_of_a_gold_directory():
    gold = Path("custom.jsonl").read_text("utf-8")
    write_file("out/results.json", gold)
    assert "also an input" in run_evaluate("out").stderr
    assert Path("out/results.json").read_text("utf-8") == gold

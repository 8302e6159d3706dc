"""A usage error destroys no file, and its message names the remedy."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from documents import parse_markup, write_to_bytes
from invocation import run_command

from spacy_arhybrid.cli.output import open_output_directory

GOLD = [parse_markup("[1 Daniel] parked [1 his] van.", "a")]
INVALID_PRESET = "--preset cannot be 'acurate'. Choose from: balanced, fast, accurate, barbu2002."
CORPORA = ["gold.conll", "gold.conllu", "gold.spacy"]


@pytest.fixture(autouse=True)
def create_input_files(tmp_path, monkeypatch, base_nlp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy, "load", lambda name: base_nlp)
    for name in (*CORPORA, "gold.jsonl", "system.jsonl"):
        Path(name).write_bytes(write_to_bytes(GOLD, name.split(".")[1]))
    Path("gold.json").write_bytes(write_to_bytes(GOLD, "jsonl"))
    Path("story.txt").write_text(GOLD[0].text)


@pytest.fixture
def mutable_nlp(monkeypatch, base_nlp):
    """Return a pipeline to which commands and tests may add components."""
    nlp = spacy.blank("en", vocab=base_nlp.vocab)
    for name in base_nlp.pipe_names:
        nlp.add_pipe(name, source=base_nlp)
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    return nlp


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze gold.jsonl --html system.jsonl", "system.jsonl already exists."),
        ("evaluate -o system.jsonl gold.jsonl", "system.jsonl already exists."),
        ("evaluate -o gold.json gold.jsonl", "gold.json already exists."),
        ("convert -o system.jsonl gold.jsonl", "system.jsonl already exists."),
        ("resolve -o story.txt gold.jsonl", "story.txt already exists."),
        ("resolve story.txt -o notes.bak", "notes.bak already exists."),
        ("resolve story.txt -o out", f"{Path('out/story.txt')} already exists."),
        ("train gold.jsonl -o out", "out already exists and is not empty."),
        ("train gold.jsonl -o out --shipped", "out already exists and is not empty."),
    ],
)
def test_an_existing_file_is_not_replaced_by_default(command, message):
    Path("out").mkdir()
    for name in ("notes.bak", "out/story.txt"):
        Path(name).write_text("Notes")
    expected = read_all_files()
    error = run_command(command, 1).stderr
    assert error.startswith(f"Error: {message} Specify another output, or pass --force")
    assert read_all_files() == expected


@pytest.mark.parametrize(
    "command",
    [
        "analyze gold.jsonl system.jsonl --html",
        "evaluate gold.jsonl -o",
        "convert gold.jsonl --to conll -o",
        "resolve gold.jsonl -o",
    ],
)
def test_force_replaces_an_output_but_not_an_input(command, mutable_nlp):
    output_path = Path("output")
    output_path.touch()
    run_command(f"{command} output")
    output_path.write_text("Old")
    run_command(f"{command} output --force")
    assert output_path.stat().st_size > len("Old")
    Path("link").hardlink_to("gold.jsonl")
    for name in ("gold.jsonl", "link"):
        assert run_command(f"{command} {name} --force", 1).stderr == (
            f"Error: {name} is also an input, and would be lost. Specify another output.\n"
        )


def test_force_deletes_no_other_file_in_a_directory():
    Path("out").mkdir()
    Path("out/notes.txt").write_text("Notes")
    Path("out/meta.json").write_text("Old")
    with open_output_directory(Path("out")) as directory:
        (directory / "meta.json").write_text("New")
    assert Path("out/notes.txt").read_text() == "Notes"
    assert Path("out/meta.json").read_text() == "New"
    assert not list(Path().rglob(".arhybrid-*"))
    assert "out is also an input" in run_command("train gold.jsonl -m out -o out --force", 1).stderr


@pytest.mark.parametrize(
    "command", ["train absent -o story.txt", "convert absent -o story.txt/out.jsonl"]
)
def test_an_unwritable_output_is_reported_before_the_input_is_read(command):
    assert "story.txt is not a directory" in run_command(command, 1).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("resolve story.txt --preset acurate", INVALID_PRESET),
        (
            "resolve story.txt --encoding klingon",
            "Invalid value for '--encoding': 'klingon' is not a text encoding. Try utf-8",
        ),
        (
            "resolve story.txt --explain -f conll",
            "--explain needs --format text, jsonl or json, not conll.",
        ),
        (
            "resolve story.txt -o story.docx",
            "resolve cannot write .docx files. The formats are text, jsonl, json, csv",
        ),
        (
            "resolve story.txt -f pdf",
            "Invalid value for '--format' / '-f': 'pdf' is not one of 'text', 'jsonl'",
        ),
        (
            "analyze gold.jsonl --resolver mitkov",
            "--resolver cannot be 'mitkov'. Choose from: balanced, fast, accurate, barbu2002",
        ),
        (
            "analyze gold.jsonl x=gold.conll x=gold.conllu",
            "Two systems have the name 'x'. Specify each as NAME=FILE.",
        ),
        (
            "analyze gold.jsonl --json --html -",
            "--json and `--html -` both write to standard output. Specify a file.",
        ),
        (
            "score gold.jsonl system.jsonl --matching heads",
            "Invalid value for '--matching' / '--match': 'heads' is not one of 'exact'",
        ),
        (
            "score gold.jsonl system.jsonl --partial-gold --complete-gold",
            "--partial-gold and --complete-gold contradict each other. Give one.",
        ),
        ("convert", "Specify either input files or --public DIRECTORY."),
        (
            "convert gold.conll -o out.xyz",
            "The name 'out.xyz' does not indicate a format. End it in one of .jsonl",
        ),
        ("evaluate", "No corpus to evaluate on. Specify gold files, --converted or --public."),
        ("train gold.jsonl -o out --preset acurate", INVALID_PRESET),
        ("train . -o out --shipped --preset acurate", INVALID_PRESET),
        ("train gold.jsonl -o out --external system.jsonl", "--external takes NAME=FILE"),
        (
            "train gold.jsonl -o out --tables-only --from-scratch",
            "--tables-only keeps the weights, and --from-scratch drops them. Give one.",
        ),
    ],
)
def test_an_invalid_option_exits_with_status_2(command, message):
    assert run_command(command, 2).stderr.splitlines()[-1].startswith(f"Error: {message}")


@pytest.mark.parametrize("option", ["--from-scratch --preset fast", "--shipped"])
def test_the_train_extra_is_checked_before_the_corpus_is_read(option, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert 'pip install ".[train]"' in run_command(f"train absent -o out {option}", 1).stderr


def test_the_oracle_names_the_missing_conllu_columns():
    assert "HEAD and DEPREL" in run_command("evaluate --oracle gold.conllu", 1).stderr


@pytest.mark.parametrize("name", CORPORA)
def test_resolve_names_the_remedy_for_a_corpus_file(name, mutable_nlp):
    data = Path(name).read_bytes()
    Path("misnamed.txt").write_bytes(data)
    assert "is a corpus file" in run_command("resolve", 1, input=data).stderr
    assert "is a corpus file" in run_command("resolve misnamed.txt", 1).stderr
    run_command(re.findall("`arhybrid (convert .*?)`", run_command(f"resolve {name}", 1).stderr)[0])
    assert "Daniel's van" in run_command("resolve texts.jsonl -f text").stdout


@pytest.mark.parametrize(
    "command",
    [
        "resolve story.txt",
        "resolve story.txt -o out/ --force",
        "analyze gold.jsonl",
        "evaluate gold.jsonl",
    ],
)
def test_another_systems_missing_chains_are_reported(command, mutable_nlp):
    mutable_nlp.add_pipe("external_resolver", name="other", config={"source": "theirs"})
    mutable_nlp.add_pipe("voting_selector", config={"members": ["other", "hobbs_resolver"]})
    mutable_nlp.remove_pipe("other")
    assert run_command(command).stderr.count("No document had the chains 'theirs'") == 1
    ruler = mutable_nlp.add_pipe("span_ruler", first=True, config={"spans_key": "theirs_1"})
    ruler.add_patterns([{"label": "X", "pattern": word} for word in ("Daniel", "his")])
    assert "No document" not in run_command(command).stderr


def test_the_dask_script_has_its_own_imports():
    pytest.importorskip("distributed")
    page = (Path(__file__).parents[2] / "docs/resolving.md").read_text(encoding="utf-8")
    (script,) = (s for s in re.findall("```python\n(.*?)```", page, re.S) if "distributed" in s)
    Path("script.py").write_text(script, encoding="utf-8")
    # tests/test_docs.py runs it, but after the page's other examples and their imports.
    check = "import script; script.spacy, script.Client, script.DocBin, script.Counter"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    "command",
    [
        "resolve story.txt -o --force",
        "resolve story.txt -o -f jsonl",
        "convert gold.jsonl --to conll --output --force",
        "analyze gold.jsonl --html --json",
        "score gold.jsonl system.jsonl --model --json",
        "evaluate gold.jsonl --cache --force",
        "train gold.jsonl -o --force",
    ],
)
def test_an_option_is_not_taken_as_a_value(command):
    expected = read_all_files()
    assert "requires a value" in run_command(command, 2).stderr
    assert read_all_files() == expected

import json
from itertools import product
from pathlib import Path

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes
from invocation import run_command

from spacy_arhybrid import corpora

GOLD = [
    parse_markup("[1 Ann] met [2 the old man]. [1 She] can't stand [2 him].", "a"),
    parse_markup("It rains.", "b"),
]
SYSTEM = [
    parse_markup("[1 It] [1 rains].", "b"),
    parse_markup("[1 Ann] met the [2 old man]. [1 She] can't stand [2 him].", "a"),
]
FILES = {
    "x.jsonl": "jsonl",
    "x.jsonlines": "jsonl-tokens",
    "x.conll": "conll",
    "x.conllu": "conllu",
    "x.spacy": "spacy",
}
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "q\tBob met Tom. He left.\tHe\t13\tBob\t0\tFALSE\tTom\t8\tTRUE\t\n"
)


@pytest.fixture(autouse=True)
def create_corpus_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, format in FILES.items():
        Path(f"gold-{name}").write_bytes(write_to_bytes(GOLD, format))
        Path(f"system-{name}").write_bytes(write_to_bytes(SYSTEM, format))


def get_scores(arguments):
    return json.loads(run_command(f"score --json {arguments}").stdout)


def test_the_json_is_the_same_in_every_mix_of_formats():
    first, *others = (get_scores(f"gold-{a} system-{b}") for a, b in product(FILES, repeat=2))
    assert all(other == first for other in others)
    assert first.keys() >= {"muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "conll"}
    assert first["muc"] == pytest.approx({"r": 1 / 2, "p": 1 / 3, "f": 0.4})
    assert [first["pronouns"][name] for name in ("success", "precision", "recall", "f")] == [1] * 4


def test_the_table_gives_percentages():
    assert "| MUC | 50.0 | 33.3 | 40.0 |" in " ".join(
        run_command("score gold-x.conll system-x.jsonl").stdout.split()
    )


@pytest.mark.parametrize("matching", ["head", "partial"])
def test_files_without_heads_are_parsed_for_them(matching):
    assert get_scores(f"gold-x.conll system-x.jsonl --matching {matching}")["muc"]["r"] == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score absent.conll system-x.conll", "absent.conll: No such file"),
        ("score gold-x.conll system-x.conll --match head -m absent", "spacy download absent"),
        ("score gold-x.spacy system-x.conll --gold-prefix other", "no span groups other_N"),
        ("convert gold-x.conll -o gold-x.conll", "also an input"),
        ("convert . -o gold-x.conll", "also an input"),
        ("convert --public absent", "spacy project assets"),
    ],
)
def test_invalid_input_prints_an_error(command, message):
    assert message in run_command(command, status=1).stderr


def test_gold_without_mentions_is_refused():
    Path("bare.conll").write_bytes(write_to_bytes(GOLD[1:], "conll"))
    assert "marks no mentions" in run_command("score bare.conll bare.conll", status=1).stderr


def test_a_failed_conversion_leaves_the_old_file_and_no_temporary_file():
    Path("out.tsv").write_text("old")
    before = set(Path().iterdir())
    assert (
        "no GAP question" in run_command("convert gold-x.conll -o out.tsv --force", status=1).stderr
    )
    assert (Path("out.tsv").read_text(), set(Path().iterdir())) == ("old", before)


def test_convert_supports_every_pair_of_formats():
    for source, target in product(FILES, repeat=2):
        run_command(f"convert gold-{source} -o new/{target} --force")
        assert [get_chain_texts(d) for d in corpora.read(f"new/{target}")] == list(
            map(get_chain_texts, GOLD)
        )
    assert run_command("convert gold-x.jsonl --to conll").stdout == Path("gold-x.conll").read_text()


def test_a_systems_chains_are_projected_onto_the_golds_documents_and_tokens():
    Path("key.conll").write_text(
        "#begin document (k); part 000\nk 0 0 Ann-Marie (1)\nk 0 1 ran -\n"
    )
    Path("raw.jsonl").write_bytes(
        write_to_bytes([parse_markup("Ann-Marie [1 ran]", "other")], "jsonl")
    )
    rows = [
        row.split()
        for row in run_command("convert raw.jsonl --gold key.conll --to conll").stdout.splitlines()
    ]
    assert [(row[0], row[3], row[-1]) for row in rows[1:3]] == [
        ("k", "Ann-Marie", "-"),
        ("k", "ran", "(0)"),
    ]


def test_gap_is_scored_from_chains_or_from_rows():
    Path("gap.tsv").write_text(GAP)
    Path("chains.jsonl").write_bytes(
        write_to_bytes([parse_markup("[1 Bob] met [1 Tom]. [1 He] left.")], "jsonl")
    )
    run_command("convert chains.jsonl --gold gap.tsv -o rows.tsv")
    assert Path("rows.tsv").read_text() == "q\tTRUE\tTRUE\n"
    for system in ("chains.jsonl", "rows.tsv"):
        assert get_scores(f"gap.tsv {system}")["gap"]["masculine"]["p"] == 0.5
    assert "Bias" in run_command("score gap.tsv rows.tsv").stdout


def test_public_corpora_are_split_and_missing_ones_are_reported():
    Path("data/gap").mkdir(parents=True)
    for split in ("development", "validation"):
        Path(f"data/gap/gap-{split}.tsv").write_text(GAP)
    result = run_command("convert --public= --public data")
    assert corpora.read("corpus/gap-validation.jsonl") == corpora.read(
        "data/gap/gap-validation.tsv"
    )
    assert "LitBank was not found" in result.stderr

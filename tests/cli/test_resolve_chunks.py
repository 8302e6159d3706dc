"""`arhybrid resolve --chunk-words` and `--descriptions`."""

import json
from pathlib import Path

import pytest

TEXT = "Daniel Reyes bought a van in Lisbon. He parked it, and he went home."
CHUNKS = ["Daniel Reyes bought a van in Lisbon.", "He parked it, and he went home."]


def read_records(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_chunk_has_its_offsets_and_entities(run_resolve):
    first, second = read_records(run_resolve("--chunk-words", "8", input=TEXT))
    assert [TEXT[r["start"] : r["end"]] for r in (first, second)] == CHUNKS
    assert [(r["chunk"], r["text"]) for r in (first, second)] == list(enumerate(CHUNKS))
    assert second["resolved_text"].startswith("Daniel Reyes parked")
    assert second["resolved_text"].endswith(", and he went home.")
    assert second["resolved_edits"][0]["start"] == TEXT.index("He")
    assert "Lisbon" in [entity["name"] for entity in first["entities"]]
    daniel = second["entities"][0]
    assert (daniel["name"], daniel["kind"]) == ("Daniel Reyes", "person")
    assert daniel["id"] == first["entities"][0]["id"]
    assert [TEXT[slice(*mention)] for mention in daniel["mentions"]] == ["He", "he"]


def test_json_records_keep_their_other_fields_as_written(run_resolve):
    Path("a.jsonl").write_text(f'{{"size": 1.50, "meta": {{"body": "}}"}}, "body" : "{TEXT}"}}\n')
    result = run_resolve("a.jsonl", "--text-field", "body", "--chunk-words", "8")
    assert [(r["id"], r["body"], r["meta"]) for r in read_records(result)] == [
        ("a-1", chunk, {"body": "}"}) for chunk in CHUNKS
    ]
    assert result.stdout.count('"size": 1.50,') == 2


def test_table_rows_become_records(run_resolve):
    Path("a.csv").write_text(f'id,Text\n7,"{TEXT}"\n')
    records = read_records(run_resolve("a.csv", "--chunk-words", "8"))
    assert [(r["id"], r["Text"]) for r in records] == [("7", chunk) for chunk in CHUNKS]


def test_a_json_array_keeps_an_empty_document(run_resolve):
    Path("b.txt").write_text("")
    Path("c.txt").write_text(TEXT)
    assert run_resolve("b.txt", "c.txt", "--chunk-words", "8", "-o", "out.json").exit_code == 0
    records = json.loads(Path("out.json").read_text())
    assert [(r["id"], r["text"]) for r in records] == [("b", ""), *(("c", c) for c in CHUNKS)]


def test_a_directory_gets_one_file_for_each_input(run_resolve):
    assert run_resolve("a.txt", "--chunk-words", "8", "-o", "out/").exit_code == 0
    assert json.loads(Path("out/a.jsonl").read_text())["text"] == "Daniel parked his van."


def test_a_conflicting_field_needs_a_prefix(run_resolve):
    record = json.dumps({"text": TEXT, "start": "May"})
    result = run_resolve("--chunk-words", "50", input=record)
    assert result.exit_code == 1
    assert "--field-prefix" in result.stderr
    [chunk] = read_records(run_resolve("--chunk-words", "50", "--field-prefix", "x_", input=record))
    assert (chunk["start"], chunk["x_start"]) == ("May", 0)


@pytest.mark.parametrize("options", [[], ["--chunk-words", "9"]])
def test_descriptions_are_named(run_resolve, options):
    text = 'Nadia Orlov (the "Tenant") signed this lease today. The Tenant shall pay the rent.'
    assert "Nadia Orlov shall" not in run_resolve(*options, input=text).stdout
    assert "Nadia Orlov shall" in run_resolve("--descriptions", *options, input=text).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--chunk-words 0", "--chunk-words"),
        ("--chunk-words 9 -o out.csv", "needs --format jsonl or json"),
        ("--chunk-words 9 --explain", "cannot be combined"),
        ("--descriptions --format conll", "needs a format with rewritten text"),
    ],
)
def test_invalid_options_are_refused(run_resolve, options, message):
    result = run_resolve("a.txt", *options.split())
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(("output", "path"), [("out/", "out/page.html"), ("new.html", "new.html")])
def test_an_html_page_is_written_as_a_page(run_resolve, output, path):
    Path("page.html").write_text('<p title="Daniel lost his key">Daniel parked his van.</p>')
    assert run_resolve("page.html", "-o", output).exit_code == 0
    assert (
        Path(path).read_text() == '<p title="Daniel lost his key">Daniel parked Daniel\'s van.</p>'
    )

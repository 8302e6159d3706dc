"""Past a limit, `resolve` names the input and the limit, and resolves the other inputs."""

import gzip
import json
from pathlib import Path

import pytest

from spacy_arhybrid.cli.resolve import limits
from spacy_arhybrid.corpora import files
from spacy_arhybrid.corpora import limits as corpus_limits

RECORD = '{"text": "Daniel parked his van."}\n'
RESOLVED = "Daniel parked Daniel's van."


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("b.jsonl", RECORD + "x" * 2000, "b.jsonl:2: the line is longer"),
        ("b.csv", "id,text\n1,Daniel parked his van.\n2," + "x" * 2000, "b.csv:3: the line is"),
        ("b.csv", 'id,text\n1,Daniel parked his van.\n2,"' + "x\n" * 2000, "b.csv:3: the row is"),
    ],
    ids=["line", "cell", "unclosed quote"],
)
def test_reading_stops_at_a_record_over_the_limit(
    run_resolve, monkeypatch, name, content, expected
):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 1000)
    Path(name).write_text(content)
    result = run_resolve(name, "a.txt", "-f", "text", "--max-length", "50")
    assert result.exit_code == 1
    assert expected in result.stderr
    assert "limit of 1,000 characters" in result.stderr
    assert result.stdout.splitlines() == [RESOLVED] * 2


def test_max_length_raises_the_record_limit(run_resolve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 10)
    assert run_resolve("--max-length", "50", input=RECORD).exit_code == 0


@pytest.mark.parametrize("depth", [100, 1_000_000])
@pytest.mark.parametrize("template", ["{}\n", "[{}]"], ids=["jsonl", "json"])
def test_json_nesting_is_limited(run_resolve, template, depth):
    record = '{"text": "", "a": ' + "[" * depth + "]" * depth + "}"
    result = run_resolve("a.txt", "-", "-f", "jsonl", input=template.format(record))
    assert result.exit_code == 1
    assert "nested too deeply. The limit is 100 levels" in result.stderr
    first, *_ = map(json.loads, result.stdout.splitlines())
    assert first["resolved_text"] == RESOLVED


def test_json_nesting_at_the_limit_is_accepted(run_resolve):
    assert run_resolve(input='{"text": "", "a": ' + "[" * 99 + "]" * 99 + "}").exit_code == 0


def test_a_json_file_has_limits_of_size_and_compression(run_resolve, monkeypatch):
    content = f"[{RECORD}{' ' * 1_000_000}]"
    Path("b.json.gz").write_bytes(gzip.compress(content.encode()))
    monkeypatch.setattr(corpus_limits, "MIN_BYTES_FOR_RATIO", 1000)
    assert "b.json.gz decompresses to more than" in run_resolve("b.json.gz").stderr
    Path("b.json").write_text(content)
    for module in (limits, files):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 1000)
    assert "b.json has more than 1,000 bytes" in run_resolve("b.json").stderr
    assert "<stdin> has more than 1,000 bytes" in run_resolve(input=content).stderr


def test_a_header_over_the_limit_is_refused(run_resolve):
    Path("b.csv").write_text("text" + ",column" * 10_000 + "\nHe left.\n")
    result = run_resolve("b.csv")
    assert "does not end within the limit of 65,536 bytes" in result.stderr
    assert not result.stdout


def test_a_message_lists_a_bounded_number_of_fields(run_resolve):
    result = run_resolve(input=json.dumps({f"field{index}": 0 for index in range(5000)}))
    assert "'field49'] and 4,950 more" in result.stderr

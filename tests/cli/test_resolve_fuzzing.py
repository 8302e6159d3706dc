"""On any input, `resolve` writes well-formed output, and names the file of each failure."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mutation import mutate_text

SEEDS = {
    "a.jsonl": '{"id": 1, "text": "Ann left her key.", "a": [1, {"b": null}]}\n{"text": "Hi"}\n',
    "a.json": '[\n {"id": "a", "text": "Ann left her key."},\n {"text": "Hi", "b": 1e5}\n]\n',
    "a.csv": 'sep=;\r\nTitle\r\nid;text;b\r\n1;"Ann left\nher ""key"".";x\r\n\r\n2;Hi\r\n',
    "a.tsv": 'text\tid\n"Ann" left her key.\t1\nHi\t2\n',
    "a.txt": 'text,id\n"Ann left her key.",1\nHi,2\n',
}
FRAGMENTS = [
    *'\t\n\r "\\,;|:[]{}=1\x00\x0b\x1c\x85\xa0\u2028\ufeff\udcff',
    *["", "\r\n", "text", "id", "null", "NaN", "9" * 5000, "\\ud800", "\\u0000", "sep=", "{}"],
]
OPTIONS = [[], ["-f", "jsonl"], ["-f", "text"], ["-f", "json"], ["--chunk-words", "3"]]


def check_resolve(run_resolve, name, content, options):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, name)
        path.write_bytes(content.encode(errors="surrogateescape"))
        result = run_resolve(str(path), *options)
    assert result.exit_code == (1 if result.stderr else 0)
    assert not result.stderr or result.stderr.startswith(f"Error: {path}")
    if "json" in options and result.stdout_bytes:
        assert isinstance(json.loads(result.stdout_bytes, parse_int=str), list)
    elif "jsonl" in options or "--chunk-words" in options:
        for line in result.stdout_bytes.splitlines():
            json.loads(line, parse_int=str)


@pytest.mark.parametrize("name", SEEDS)
@settings(
    max_examples=20,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(data=st.data(), options=st.sampled_from(OPTIONS))
def test_a_mutated_input_is_resolved_or_reported(run_resolve, name, data, options):
    check_resolve(run_resolve, name, data.draw(mutate_text(SEEDS[name], FRAGMENTS)), options)

import json

import pytest
from documents import parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, public

PEOPLE_ONLY = "[1 Ann] found a key, and [1 she] kept it for its shape. "
FORMATS = {
    "jsonl": "jsonl",
    "jsonlines": "jsonl-tokens",
    "conll": "conll",
    "conllu": "conllu",
    "spacy": "spacy",
}


@pytest.mark.parametrize(("suffix", "format"), FORMATS.items())
def test_plainly_partial_gold_is_detected_and_reported(read, suffix, format):
    content = write_to_bytes([parse_markup(PEOPLE_ONLY * 6)], format)
    documents = read(f"a.{suffix}", content)
    assert not documents[0].complete
    assert "0 of 12 forms of 'it'" in corpora.describe_repairs(documents)[0]
    assert read(f"a.{suffix}", content, complete=True)[0].complete


@pytest.mark.parametrize(
    "markup",
    [
        PEOPLE_ONLY * 2,
        "Ask [1 him or her] what [1 s/he] likes. " * 20,
        "[1 Ann] left, as [1 she] knew that it was late and it rained. " * 20,
        "[1 Ann] found [2 a key], and [1 she] kept [2 it] in the IT room. " * 20,
    ],
)
def test_small_or_complete_gold_stays_complete(read, markup):
    assert read("a.jsonl", write_to_bytes([parse_markup(markup)], "jsonl"))[0].complete


def test_gold_that_marks_few_personal_pronouns_is_partial(read):
    markup = "[1 Ann] said [1 she] met Bob. " + "He and his dog ran. " * 8
    assert not read("a.jsonl", write_to_bytes([parse_markup(markup)], "jsonl"))[0].complete


def test_small_files_are_pooled_and_a_complete_file_is_exempt(tmp_path):
    for number in range(20):
        (tmp_path / f"{number}.conll").write_bytes(
            write_to_bytes([parse_markup(PEOPLE_ONLY)], "conll")
        )
    complete = parse_markup("[1 A key] lost [1 its] shape. " * 8, "complete")
    (tmp_path / "complete.conll").write_bytes(write_to_bytes([complete], "conll"))
    for source in (tmp_path, sorted(tmp_path.iterdir())):
        assert [d.id for d in corpora.read(source) if d.complete] == ["complete"]


@pytest.mark.parametrize(("suffix", "format"), FORMATS.items())
def test_statements_round_trip(read, suffix, format):
    documents = [parse_markup("[1 Ann] ran.", "a"), parse_markup(PEOPLE_ONLY * 6, "b")]
    documents[0].set_completeness(False)
    documents[1].set_completeness(True)
    assert [d.complete for d in read(f"a.{suffix}", write_to_bytes(documents, format))] == [
        False,
        True,
    ]


@pytest.mark.parametrize(("format", "key"), [("conll", "complete"), ("conllu", "meta::complete")])
def test_comment_on_the_first_line_applies_to_the_file(read, format, key):
    content = write_to_bytes([parse_markup("[1 Ann] ran.", name) for name in "ab"], format).decode()
    assert [d.complete for d in read("a.txt", f"# {key} = FALSE\n{content}")] == [False, False]
    with pytest.raises(CorpusError, match=r"a\.txt:1: expected complete = true or false"):
        read("a.txt", f"# {key} = maybe\n{content}")


@pytest.mark.parametrize(
    "name",
    [
        "gum-train",
        "gum-dev",
        "ontogum-train",
        "ontogum-dev",
        "chat-dev",
        "tales-dev",
        "litbank-train",
        "litbank-dev",
    ],
)
def test_detection_on_corpora_without_ids_or_statements(read, shared, name):
    lines = (shared / f"corpora/gold/{name}.jsonl").read_bytes().splitlines()
    records = [{key: r[key] for key in ("text", "clusters")} for r in map(json.loads, lines)]
    expected = not name.startswith("litbank")
    assert {d.complete for d in read("all.json", json.dumps(records))} == {expected}
    if expected:
        assert all(read("one.json", json.dumps(record))[0].complete for record in records)


def test_one_litbank_file_is_partial(shared):
    file = min((shared / "corpora" / public.CORPORA["litbank"].files).iterdir())
    assert not corpora.read(file)[0].complete

"""The messages for a system's offsets that follow another convention."""

import json

import pytest

from spacy_arhybrid import corpora

WORDS = "Then Ann Lee said she saw her own dog bite its tail .".split()
CLUSTERS = [[[1, 2], [4, 4], [6, 6]], [[6, 8], [10, 10]], [[10, 11]], [[3, 4]], [[2, 3]]]


def write_record(path, **record):
    path.write_text(json.dumps(record))
    return path


@pytest.mark.parametrize(
    ("start_shift", "end_shift", "expected"),
    [(0, 1, "would if they ended one word earlier"), (1, 1, "would if they were one word earlier")],
)
def test_shifted_word_positions_are_reported(tmp_path, start_shift, end_shift, expected):
    gold = corpora.read(write_record(tmp_path / "gold.jsonl", tokens=WORDS, clusters=CLUSTERS))
    clusters = [[[a + start_shift, b + end_shift] for a, b in chain] for chain in CLUSTERS]
    path = write_record(tmp_path / "system.jsonl", tokens=WORDS, clusters=clusters)
    assert expected in " ".join(corpora.pairing_notes(corpora.read_system(path, gold)))


def test_one_long_mention_is_not_reported_as_a_shift(tmp_path):
    gold = corpora.read(write_record(tmp_path / "gold.jsonl", tokens=WORDS, clusters=CLUSTERS))
    path = write_record(tmp_path / "system.jsonl", tokens=WORDS, clusters=[[[1, 3], [4, 4]]])
    assert corpora.pairing_notes(corpora.read_system(path, gold)) == []


def test_an_empty_span_names_the_exclusive_end(tmp_path):
    path = write_record(tmp_path / "system.jsonl", text="I ran.", clusters=[[[0, 0]]])
    with pytest.raises(corpora.CorpusError, match="end is exclusive"):
        corpora.read(path)


def test_a_record_without_an_id_is_located_by_its_line(tmp_path):
    path = write_record(tmp_path / "system.jsonl", text="I ran.", clusters=[[[0, 1], None]])
    [note] = corpora.describe_repairs(corpora.read(path))
    assert note.endswith("system.jsonl:1")

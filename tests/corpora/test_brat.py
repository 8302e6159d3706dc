"""brat's standoff format, and the detection of output that nobody corrected."""

import json
from dataclasses import replace

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, Document, LinkRow

TEXT = "Ann\nLee met Bo. She waved.\n"
STANDOFF = """\
T1\tPerson 0 3;4 7\tAnn Lee
T2\tPerson 12 14\tBo
T3\tMention 16 19\tShe
R1\tCoreference Arg1:T3 Arg2:T1
#1\tAnnotatorNotes T3\tcheck this
"""


@pytest.fixture
def read_standoff(tmp_path, read):
    def write_and_read(standoff=STANDOFF, text=TEXT):
        (tmp_path / "a.txt").write_bytes(text.encode())
        [document] = read("a.ann", standoff)
        return document

    return write_and_read


def build_prediction(id="story", confidence=0.6):
    links = [LinkRow((9, 12), (0, 3), confidence, "the only candidate")]
    return parse_markup("[1 Ann] lost [1 her] key.", id, links)


def test_fragments_at_a_line_end_are_one_span(read_standoff):
    document = read_standoff()
    assert get_chain_texts(document) == [["Ann\nLee", "She"], ["Bo"]]
    assert document.entity_types == {(0, 7): "Person", (12, 14): "Person"}
    assert (document.id, document.pieces, document.repairs) == ("a", {}, [])


def test_an_equivalence_joins_mentions_and_another_relation_is_reported(read_standoff):
    document = read_standoff(STANDOFF.replace("R1\tCoreference", "*\tEquiv T2 T3\nR1\tKnows"))
    assert get_chain_texts(document) == [["Ann\nLee"], ["Bo", "She"]]
    assert "a 'Knows' relation was ignored" in corpora.describe_repairs([document])[0]


@pytest.mark.parametrize("text", ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n")])
def test_a_text_that_an_editor_saved_again_still_fits(read_standoff, text):
    assert read_standoff(text=text).clusters == read_standoff().clusters


@pytest.mark.parametrize(
    ("standoff", "message"),
    [
        (STANDOFF.replace("12 14", "11 13"), r"a\.ann:2: the annotation has 'Bo' at 11-13"),
        (STANDOFF.replace("12 14\tBo", "12 999"), r"a\.ann:2: the annotation"),
        (STANDOFF.replace("T2", "T1"), r"a\.ann:2: the id 'T1' is used twice"),
        (STANDOFF.replace("12 14", "twelve"), r"a\.ann:2: expected brat standoff"),
    ],
)
def test_invalid_standoff_names_its_line(read_standoff, standoff, message):
    with pytest.raises(CorpusError, match=message):
        read_standoff(standoff)


def test_a_missing_text_is_named(read):
    with pytest.raises(CorpusError, match=r"a\.txt is missing"):
        read("a.ann", STANDOFF)


def test_a_text_without_annotations_is_partial_gold(read_standoff):
    assert not read_standoff("").complete


def test_a_document_survives(tmp_path):
    text = "😀 Ann\r\nLee met a man\u2028today who sang. They left."
    ann, man, they = (2, 10), (15, 35), (37, 41)
    document = Document("nw/a b", text, complete=False, genre="news", speakers={(0, 36): "Bo"})
    document.set_annotation([[ann], [man], [they]], split_antecedents={they: [ann, man]})
    document.pieces, document.entity_types = {man: ((15, 20), (27, 35))}, {ann: "person"}
    corpora.write_brat([document], tmp_path)
    [copy] = corpora.read(tmp_path)
    assert copy == document
    assert corpora.describe_repairs([copy]) == []


def test_ids_give_distinct_file_names_inside_the_directory(tmp_path):
    ids = ["../a", "__/A", "../a", "x" * 300]
    corpora.write_brat([build_prediction(id) for id in ids], tmp_path / "output")
    assert [path.name for path in tmp_path.iterdir()] == ["output"]
    assert sorted(document.id for document in corpora.read(tmp_path)) == sorted(ids)


def test_the_least_confident_document_comes_first_with_a_note(tmp_path):
    documents = [Document("a", "No links."), build_prediction("b", 0.9), build_prediction("c", 0.4)]
    corpora.write_brat(corpora.sort_by_confidence(documents), tmp_path, numbered=True)
    assert [document.id for document in corpora.read(tmp_path)] == ["c", "b", "a"]
    assert "Confidence 0.40. the only candidate" in (tmp_path / "00001-c.ann").read_text()
    assert "Confidence" not in (tmp_path / "00002-b.ann").read_text()


def test_only_an_edit_of_the_chains_is_a_correction(tmp_path, read):
    corpora.write_brat([build_prediction("edited"), build_prediction("saved")], tmp_path / "brat")
    edited, saved = sorted((tmp_path / "brat").glob("*.ann"))
    edited.write_text(edited.read_text().replace("0 3\tAnn", "13 16\tkey"))
    saved.write_text(saved.read_text().replace("T1", "T9").replace("Mention", "Person"))
    documents = corpora.read(tmp_path / "brat")
    for gold in (documents, read("a.jsonl", write_to_bytes(documents, "jsonl"))):
        assert [document.id for document in corpora.find_uncorrected(gold)] == ["saved"]


def test_json_output_is_uncorrected_while_its_chains_follow_from_its_links(read):
    record = corpora.to_record(build_prediction())
    assert corpora.find_uncorrected(read("a.jsonl", json.dumps(record)))
    record["clusters"] = [[[9, 12], [13, 16]]]
    assert not corpora.find_uncorrected(read("a.jsonl", json.dumps(record)))


@pytest.mark.parametrize(("sentence_count", "expected"), [(2, False), (10, True)])
def test_long_gold_that_equals_the_predictions_is_uncorrected(sentence_count, expected):
    gold = parse_markup("[1 Ann] lost [1 her] key. " * sentence_count)
    assert not corpora.find_uncorrected([gold])
    assert bool(corpora.find_uncorrected([gold], [replace(gold)])) is expected

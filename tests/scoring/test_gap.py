"""GAP's files, and its F1 and bias."""

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError
from spacy_arhybrid.scoring import GapCounts, count_gap

GOLD = """ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
f1\t"Hi," Ann told Eve's son. She left.\tShe\t26\tAnn\t6\tTRUE\tEve\t15\tFALSE\thttp://a
m1\tBob met Tom. He left.\tHe\t13\tBob\t0\tFALSE\tTom\t8\tTRUE\thttp://b
m2\tJim saw Bob and Tom. He left.\tHe\t21\tBob\t8\tFALSE\tTom\t16\tFALSE\thttp://c
"""


@pytest.fixture
def read(tmp_path):
    def save_and_read(content):
        (tmp_path / "gold.tsv").write_bytes(content.encode())
        return corpora.read(tmp_path / "gold.tsv")

    return save_and_read


@pytest.fixture
def score(read, tmp_path):
    def score_rows(rows):
        (tmp_path / "system.tsv").write_text(rows)
        pairs = corpora.read_system(tmp_path / "system.tsv", read(GOLD))
        counts = sum((count_gap(*both) for both in pairs), GapCounts())
        return counts.scores(), corpora.pairing_notes(pairs)

    return score_rows


def test_gold_rows_are_read_and_written_back(read):
    documents = read(GOLD)
    assert list(map(get_chain_texts, documents)) == [[["Ann", "She"]], [["Tom", "He"]], []]
    assert write_to_bytes(documents, "gap").decode() == GOLD


def test_a_spreadsheets_copy_reads_the_same(read):
    quoted = GOLD.replace(
        '"Hi," Ann told Eve\'s son. She left.', '"""Hi,"" Ann told Eve\'s son. She left."'
    )
    for content in (quoted, quoted.replace("\t", ","), "GAP\n\n" + quoted.replace("\t", ";")):
        assert read(content.replace("TRUE", "True").replace("\n", "\r\n")) == read(GOLD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("He\t13", "He\t12", ":3: the text does not have 'He' at offset '12'"),
        ("TRUE\thttp://b", "yes\t", ":3: expected TRUE or FALSE"),
        ("\tTom\t8\tTRUE\thttp://b", "", ":3: expected 11 columns, and found 7"),
        ("B-coref", "C", ":1: GAP's header lacks B-coref"),
    ],
)
def test_errors_name_the_line(read, old, new, message):
    with pytest.raises(CorpusError, match=message):
        read(GOLD.replace(old, new))


def test_f1_and_bias(score):
    scores, notes = score("m2\tTRUE\tFALSE\nf1\ttrue\tfalse\t0.9\nm1\tFALSE\tTRUE\n")
    assert scores["overall"] == pytest.approx({"r": 1, "p": 2 / 3, "f": 0.8})
    assert (scores["masculine"]["f"], scores["bias"]) == pytest.approx((2 / 3, 1.5))
    assert notes == []


def test_missing_answers_are_misses_even_where_the_gold_is_false(score):
    scores, notes = score("ID\tA\tB\nf1\tTRUE\tFALSE\nf1\tFALSE\tTRUE\nm1\t?\tTRUE\n")
    assert scores["overall"] == pytest.approx({"r": 2 / 5, "p": 1, "f": 4 / 7})
    assert len(notes) == 3


def test_an_unknown_id_is_refused(score):
    with pytest.raises(CorpusError, match=r"system\.tsv:2: document 'f9'"):
        score("f1\tTRUE\tFALSE\nf9\tTRUE\tFALSE\n")


@pytest.mark.parametrize(
    ("markup", "answers"),
    [
        ('"Hi," [1 Ann] told Eve\'s son. [1 She] left.', b"TRUE\tFALSE"),
        ('"Hi," Ann told [1 Eve\'s] son. [1 She] left.', b"FALSE\tTRUE"),
        ('"Hi," Ann told [1 Eve\'s son]. [1 She] left.', b"FALSE\tFALSE"),
        ('"Hi," [1 Ann] told Eve\'s son. She left.', b"FALSE\tFALSE"),
    ],
)
def test_answers_follow_from_chains(read, markup, answers):
    [(_, system)] = corpora.pair_documents(read(GOLD)[:1], [parse_markup(markup)])
    assert write_to_bytes([system], "gap-answers") == b"f1\t" + answers + b"\n"

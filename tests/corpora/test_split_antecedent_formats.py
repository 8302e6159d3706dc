"""CorefUD's `SplitAnte`, as several links of one anaphor."""

import pytest
from documents import write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, Document, LinkRow

ANN, BO, THEY = (0, 3), (8, 10), (12, 16)


def build_conllu(split_value):
    words = [
        ("Ann", "Entity=(e1)"),
        ("met", "_"),
        ("Bo", "Entity=(e2)|SpaceAfter=No"),
        (".", "_"),
        ("They", f"Entity=(e3)|SplitAnte={split_value}"),
        ("thanked", "_"),
        ("Ann", "Entity=(e1)"),
    ]
    rows = (f"{n}\t{w}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for n, (w, misc) in enumerate(words, 1))
    return "".join(rows)


def test_the_parts_are_the_closest_preceding_mentions(read):
    [document] = read("a.conllu", build_conllu("e2<e3,e1<e3"))
    assert document.split_antecedents == {THEY: (ANN, BO)}
    assert document.links is None
    assert [THEY] in document.clusters


@pytest.mark.parametrize("format", ["jsonl", "conllu", "spacy"])
def test_gold_split_antecedents_survive(read, format):
    documents = read("a.conllu", build_conllu("e1<e3,e2<e3"))
    [copy] = read(f"b.{format}", write_to_bytes(documents, format))
    assert (copy.split_antecedents, copy.links) == ({THEY: (ANN, BO)}, None)


def test_split_links_outside_any_chain_get_entities(read):
    document = Document("a", "Ann met Bo. They left.")
    document.set_annotation([], [LinkRow(THEY, ANN, 0.9), LinkRow(THEY, BO, 0.9)])
    content = write_to_bytes([document], "conllu")
    assert b"Entity=(e3)|SplitAnte=e1<e3,e2<e3" in content
    assert read("a.conllu", content)[0].split_antecedents == {THEY: (ANN, BO)}


@pytest.mark.parametrize("value", ["e1<e3", "e1<e3,e9<e3", "e1<e3,e3<e3"])
def test_an_incomplete_split_is_reported(read, value):
    [document] = read("a.conllu", build_conllu(value))
    assert document.split_antecedents == {}
    assert "SplitAnte" in corpora.describe_repairs([document])[0]


def test_a_malformed_split_names_its_line(read):
    with pytest.raises(CorpusError, match=r"a\.conllu:5: expected SplitAnte="):
        read("a.conllu", build_conllu("e1,e2"))

import json

import pytest
from documents import get_chain_texts, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, LinkRow

BY_OFFSETS = {"id": "a", "text": "Ann lost her key.", "clusters": [[[9, 12.0], ["0", 3]]]}
BY_WORDS = {
    "doc_key": "a",
    "sentences": [["Ann", "lost", "her", "key", "."], ["It", "fell", "."]],
    "clusters": [[[0, 0], [2, 2]], [[2, 3], [5, 5]]],
}


def test_character_offsets(read):
    [document] = read("a.jsonl", json.dumps(BY_OFFSETS | {"complete": False, "extra": 1}))
    assert get_chain_texts(document) == [["Ann", "her"]]
    assert not document.complete


def test_word_positions_count_across_sentences_and_include_their_end(read):
    [document] = read("a.jsonl", json.dumps(BY_WORDS))
    assert (document.id, document.sentence_starts) == ("a", [0, 5])
    assert get_chain_texts(document) == [["Ann", "her"], ["her key", "It"]]


def test_a_systems_predictions_come_before_the_gold_that_it_copied(read):
    content = json.dumps(BY_WORDS | {"predicted_clusters": [[[0, 0], [5, 5]]]})
    assert get_chain_texts(read("a.jsonl", content, system=True)[0]) == [["Ann", "It"]]
    assert len(read("a.jsonl", content)[0].clusters) == 2
    assert len(read("a.jsonl", content, "clusters", system=True)[0].clusters) == 2


def test_links_go_with_the_chains_of_the_same_name(read):
    link = {"anaphor": [9, 12], "antecedent": [0, 3], "confidence": 0.9, "resolver": "ours"}
    predicted = {"predicted_clusters": BY_OFFSETS["clusters"], "predicted_links": [link]}
    content = json.dumps(BY_OFFSETS | predicted)
    assert read("a.jsonl", content, system=True)[0].links == [LinkRow((9, 12), (0, 3), 0.9)]
    assert read("a.jsonl", content)[0].links is None


def test_word_pieces_are_joined_into_words(read):
    record = {
        "sentences": [["[CLS]", "An", "##n", "ran", ".", "[SEP]"], ["[CLS]", "She", "[SEP]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 2, 3, 3, 3],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 1],
        "clusters": [[[1, 2], [7, 7]]],
    }
    [document] = read("a.jsonlines", json.dumps(record))
    assert (document.text, document.sentence_starts) == ("Ann ran. She", [0, 3])
    assert get_chain_texts(document) == [["Ann", "She"]]


def test_white_space_among_the_words_keeps_its_position(read):
    record = {"tokens": ["\n", "Ann", "\n\n", "She"], "clusters": [[[0, 1], [3, 3]]]}
    assert get_chain_texts(read("a.jsonl", json.dumps(record))[0]) == [["Ann", "She"]]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + "\r\n\r\n".join([json.dumps(BY_OFFSETS), json.dumps(BY_WORDS)]),
        json.dumps([BY_OFFSETS, BY_WORDS], indent=2),
        json.dumps(BY_OFFSETS, indent=1) + "\n" + json.dumps(BY_WORDS, indent=1),
    ],
)
def test_other_layouts_of_json(read, content):
    assert [len(document.clusters) for document in read("a.txt", content)] == [1, 2]


def test_an_empty_chain_is_not_written_back(read):
    documents = read("a.jsonl", json.dumps(BY_OFFSETS | {"clusters": [[[0, 3]], []]}))
    assert json.loads(write_to_bytes(documents, "jsonl"))["clusters"] == [[[0, 3]]]


def test_an_empty_list_of_links_differs_from_no_links(read):
    [with_links] = read("a.jsonl", json.dumps(BY_OFFSETS | {"links": []}))
    [without_links] = read("a.jsonl", json.dumps(BY_OFFSETS))
    assert (with_links.links, without_links.links) == ([], None)
    assert with_links != without_links


def test_repairs_are_made_and_counted(read):
    clusters = [[], [[0, 4], [9, 12], [9, 12]], [], [[9, 12], [3, 4]]]
    documents = read("a.jsonl", json.dumps(BY_OFFSETS | {"clusters": clusters}))
    assert get_chain_texts(documents[0]) == [["Ann", "her"]]
    assert [line.partition(". ")[0] for line in corpora.describe_repairs(documents)] == [
        "Repaired (2): an empty chain was left out",
        "Repaired (2): white space at the edge of a mention was left out",
        "Repaired (1): a mention that its chain repeats counts once",
        "Repaired (1): a mention in two chains stays in the first",
        "Repaired (1): a mention without words was left out",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b", "text": ', "not valid JSON"),
        ("3", "expected a JSON object"),
        ({"id": "b", "text": "x"}, 'there is no "clusters", only id, text'),
        ({"id": "b", "clusters": []}, 'needs "text"'),
        (BY_OFFSETS | {"text": None}, 'in "text", expected a string'),
        (BY_OFFSETS | {"complete": "no"}, "expected true or false"),
        (BY_OFFSETS | {"clusters": [[0, 3]]}, r"expected \[start, end\]"),
        (BY_OFFSETS | {"clusters": [[[9, 99]]]}, "the text's 17 characters"),
        (BY_OFFSETS | {"clusters": [[[-1, 3]]]}, "the text's 17 characters"),
        (BY_OFFSETS | {"links": [{"anaphor": [9, 12]}]}, 'in "links"'),
        (BY_OFFSETS | {"token_offsets": [[0, 3], [9, 12]]}, "the text's next word"),
        (BY_WORDS | {"clusters": [[[5, 8]]]}, "among the 8 of the document"),
        (BY_WORDS | {"sentences": ["Ann ran."]}, 'in "sentences", expected a list'),
    ],
)
def test_errors_name_file_line_and_cause(read, line, message):
    line = line if isinstance(line, str) else json.dumps(line)
    with pytest.raises(CorpusError, match=f"a.jsonl:3: .*{message}"):
        read("a.jsonl", f"{json.dumps(BY_OFFSETS)}\n\n{line}\n")


def test_document_accepts_clusters_by_keyword():
    clusters = [[(0, 3), (9, 12)]]
    document = corpora.Document(id="a", text="Ann lost her key.", clusters=clusters)
    assert document.clusters == clusters

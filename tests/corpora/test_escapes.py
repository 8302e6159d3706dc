import json

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes

from spacy_arhybrid import corpora

WORDS = ["Ann", "-LRB-", "``", r"1\/2", "''", "-RRB-", "-LCB-", r"\*\*", "-RCB-", "ran", "/."]
TEXT = "Ann (“1/2”) { ** } ran."
ROWS = "".join(f"d\t0\t{i}\t{word}\t{'-' if i else '(1)'}\n" for i, word in enumerate(WORDS))
RECORD = json.dumps({"sentences": [WORDS], "clusters": [[[0, 0]]]})


@pytest.mark.parametrize(("name", "content"), [("d.conll", ROWS), ("d.jsonlines", RECORD)])
def test_escapes_are_read_as_words_and_written_back(read, name, content):
    documents = read(name, content)
    assert documents[0].text == TEXT
    rows = write_to_bytes(documents, "conll").decode().splitlines()[1:-2]
    assert [row.split("\t")[3] for row in rows] == WORDS
    assert json.loads(write_to_bytes(documents, "jsonl-tokens"))["sentences"] == [WORDS]


def test_text_with_escapes_pairs_with_unescaped_gold(read):
    system = parse_markup(" ".join(["[1 Ann]", *WORDS[1:]]))
    [(gold, paired)] = corpora.pair_documents(read("d.conll", ROWS), [system])
    assert paired.clusters == gold.clusters


@pytest.mark.parametrize("separator", ["\t", " "])
def test_two_column_row_that_starts_with_a_hash_is_a_word(read, separator):
    rows = ["# a comment (2)", "#metoo|(1)", "#|-", "#1|_", "It|(1)", "# TODO", "#end document"]
    [document] = read("a.conll", "\n".join(rows).replace("|", separator))
    assert (document.text, get_chain_texts(document)) == ("#metoo # #1 It", [["#metoo", "It"]])
    assert read("b.conll", write_to_bytes([document], "conll")) == [document]


def test_hash_row_in_the_full_layout_is_a_comment(read):
    assert read("a.conll", "#note (2)\n" + ROWS)[0].text == TEXT


def test_word_equal_to_the_document_name_is_kept(read):
    [document] = read("a.conll", "#begin document (Ann); part 0\nAnn\t(1)\nran\t-\n")
    assert document.text == "Ann ran"

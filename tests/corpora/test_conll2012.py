from dataclasses import replace

import pytest
from documents import get_chain_texts, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError

STORY = """#begin document (story); part 000
story\t0\t0\tAnn\tNNP\t(1)
story\t0\t1\tlost\tVBD\t-
story\t0\t2\ther\tPRP$\t(2|(1)
story\t0\t3\tkey\tNN\t2)
story\t0\t4\t.\t.\t-

story\t0\t0\tIt\tPRP\t(2)
story\t0\t1\t's\tVBZ\t-
story\t0\t2\tgone\tVBN\t-

#end document
"""
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "spaces": lambda text: text.replace("\t", " "),
    "aligned": lambda text: text.replace("\t0\t", " 0 ").replace("\t", "    "),
    "no final newline": lambda text: text.rstrip(),
    "no end line": lambda text: text.replace("#end document\n", ""),
    "no bars": lambda text: text.replace("|", ""),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n"),
    "empty cells": lambda text: text.replace("\t-\n", "\t_\t\n"),
}


def test_words_sentences_and_chains(read):
    [story] = read("a.conll", STORY)
    assert (story.id, story.text) == ("story", "Ann lost her key. It's gone")
    assert story.sentence_starts == [0, 5]
    assert get_chain_texts(story) == [["Ann", "her"], ["her key", "It"]]


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them(read, change):
    assert read("b.txt", change(STORY)) == read("a.conll", STORY)


def test_gums_short_layout_and_typed_ids(read):
    rows = "# begin document \n0\tAnn\t(person-1)\n1\tand\t_\n2\ther\t(animal-2(person-1)\n"
    [document] = read("GUM_x.conll", rows + "3\tcat\tanimal-2)\n# end document\n")
    assert document.id == "GUM_x"
    assert get_chain_texts(document) == [["Ann", "her"], ["her cat"]]
    assert document.entity_types[8, 15] == "animal"


def test_parts_are_documents_and_are_written_as_parts(read):
    parts = read("a.conll", STORY + STORY.replace("part 000", "part 001"))
    assert [part.id for part in parts] == ["story_0", "story_1"]
    parts = [replace(part, original=None) for part in parts]
    assert b"#begin document (story); part 001\nstory\t1\t0\tAnn" in write_to_bytes(parts, "conll")


def test_a_mention_in_two_chains_stays_in_the_first_and_is_reported(read):
    documents = read("a.conll", STORY.replace("PRP\t(2)", "PRP\t(2)|(1)"))
    assert get_chain_texts(documents[0]) == [["Ann", "her", "It"], ["her key"]]
    [line] = corpora.describe_repairs(documents)
    assert "(1): a mention in two chains" in line
    assert line.endswith("a.conll:8, 'It'")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("NN\t2)", "NN\t-", r"a.conll:4: unbalanced bracket: '\(2' is not closed"),
        ("(2|(1)", "(1)", r"a.conll:5: unbalanced bracket: '2\)' closes"),
        ("VBD\t-", "VBD", r"a.conll:3: 'VBD' is not coreference"),
        ("story\t0\t1\tlost\tVBD\t-", "lost", r"a.conll:3: expected a word and"),
    ],
)
def test_errors_name_file_line_and_cause(read, old, new, message):
    with pytest.raises(CorpusError, match=message):
        read("a.conll", STORY.replace(old, new))

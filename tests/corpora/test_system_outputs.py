"""The files that fastcoref, Maverick, wl-coref, Stanza and coreferee write."""

import json

import pytest
import spacy
from documents import build_conllu, get_chain_texts, parse_markup, write_to_bytes
from spacy.tokens import DocBin

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError

GOLD = "[1 Ann Lee] left. [1 She] ran."
WORDS = ["Ann", "Lee", "left", ".", "She", "ran", "."]


def build_stanza_word(number, text, *flags):
    attachment = {"index": 0, "representative_text": "Ann Lee", **dict.fromkeys(flags, True)}
    return {"id": number, "text": text, "coref_chains": [attachment] if flags else []}


STANZA_DOCUMENT = [
    [
        build_stanza_word(1, "Ann", "is_start"),
        build_stanza_word(2, "Lee", "is_end"),
        {"id": [3, 4], "text": "left."},
        build_stanza_word(3, "left"),
        build_stanza_word(4, "."),
    ],
    [
        build_stanza_word(1, "She", "is_start", "is_end"),
        build_stanza_word(2, "ran"),
        build_stanza_word(3, "."),
    ],
]
RECORDS = {
    "fastcoref": {
        "text": "Ann Lee left. She ran.",
        "clusters": [[[0, 7], None, [14, 17]]],
        "clusters_strings": [["Ann Lee", "She"]],
    },
    "fastcoref, split into words": {"text": WORDS, "clusters": [[[0, 2], [4, 5], None]]},
    "maverick": {
        "tokens": WORDS,
        "clusters_token_offsets": [[[0, 1], [4, 4]]],
        "clusters_char_offsets": [[[0, 6], [14, 16]]],
        "clusters_token_text": [["Ann Lee", "She"]],
        "clusters_char_text": None,
    },
    "wl-coref": {
        "document_id": "tc_story",
        "cased_words": WORDS,
        "sent_id": [0, 0, 0, 0, 1, 1, 1],
        "speaker": ["Bo"] * 4 + ["_"] * 3,
        "span_clusters": [[[0, 2], [4, 5]]],
        "word_clusters": [[1, 4]],
    },
    "stanza": STANZA_DOCUMENT,
    "stanza, an array of documents": [STANZA_DOCUMENT],
}


@pytest.mark.parametrize("system", RECORDS)
def test_output_has_the_gold_chains(tmp_path, system):
    path = tmp_path / "output.json"
    path.write_text(json.dumps(RECORDS[system]))
    [(gold, document)] = corpora.read_system(path, [parse_markup(GOLD)])
    assert document.clusters == gold.clusters


@pytest.mark.parametrize("format", ["jsonl", "jsonl-tokens"])
@pytest.mark.parametrize("system", RECORDS)
def test_output_is_converted_to_either_json_layout(read, system, format):
    documents = read("a.json", json.dumps(RECORDS[system]), system=True)
    [copy] = read("b.jsonl", write_to_bytes(documents, format), system=True)
    assert get_chain_texts(copy) == [["Ann Lee", "She"]]


def test_null_mentions_are_reported(read):
    documents = read("a.json", json.dumps(RECORDS["fastcoref"]))
    assert "a null mention was left out" in corpora.describe_repairs(documents)[0]


def test_wl_coref_gives_sentences_and_speakers(read):
    [document] = read("a.jsonlines", json.dumps(RECORDS["wl-coref"]), system=True)
    assert (document.sentence_starts, document.speakers) == ([0, 4], {(0, 13): "Bo"})


def test_stanza_chains_in_conllu_are_the_system_and_entity_is_the_gold(read):
    content = build_conllu(
        "1 Ann coref_chains=start-repr-id0",
        "2 B. coref_chains=middle-repr-id0",
        "3 Lee coref_chains=end-repr-id0,unit-id1|Entity=(e1)",
        "4 she coref_chains=unit-id0|Entity=(e1)",
    )
    assert get_chain_texts(*read("a.conllu", content)) == [["Lee", "she"]]
    documents = read("a.conllu", content, system=True)
    for document in (*documents, *read("b.conllu", write_to_bytes(documents, "conllu"))):
        assert get_chain_texts(document) == [["Ann B. Lee", "she"], ["Lee"]]


def build_coreferee_docbin(*mentions):
    doc = spacy.blank("en")("Ann and Bo left. They ran.")
    chain = [[(indices, "") for indices in mentions], 0]
    doc.user_data["._.", "coref_chains", None, None] = {"__coreferee_chain_holder__": [chain]}
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def test_coreferee_chains_are_read_from_a_docbin(read):
    [document] = read("a.spacy", build_coreferee_docbin([0, 2], [5]), system=True)
    assert get_chain_texts(document) == [["Ann and Bo", "They"]]


def test_coreferee_indices_outside_the_doc_are_refused(read):
    with pytest.raises(CorpusError, match="do not fit the Doc's 8 tokens"):
        read("a.spacy", build_coreferee_docbin([0], [50]), system=True)

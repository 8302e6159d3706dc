"""Speakers are read from every format that has them, and reach `doc.spans["speakers"]`."""

import json
from dataclasses import replace

import pytest
import spacy
from documents import write_to_bytes
from spacy.language import Language

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import Document

DIALOGUE = Document(
    "call",
    "I agree. So do I. Applause.",
    speakers={(0, 8): "Ann", (9, 17): "Speaker#2"},
)
EXPECTED_TURNS = [("I agree.", "Ann"), ("So do I.", "Speaker#2")]


def list_turns(document):
    return [(document.get_text(turn), speaker) for turn, speaker in document.speakers.items()]


def list_doc_turns(doc):
    return [(span.text, span.label_) for span in doc.spans.get("speakers", ())]


@pytest.mark.parametrize("target", ["jsonl", "jsonl-tokens", "conll", "conllu", "spacy"])
@pytest.mark.parametrize("source", ["jsonl", "jsonl-tokens", "conll", "conllu", "spacy"])
def test_speakers_survive_conversion(read, source, target):
    documents = read(f"a.{source}", write_to_bytes([DIALOGUE], source))
    [copy] = read(f"b.{target}", write_to_bytes(documents, target))
    assert list_turns(copy) == EXPECTED_TURNS


def test_word_pieces_give_their_speaker_to_the_word(read):
    record = {
        "sentences": [["[CLS]", "I", "ag", "##ree", "Yes", "[SEP]"]],
        "speakers": [["[SPL]", "Ann", "Ann", "Ann", "Bo", "[SPL]"]],
        "subtoken_map": [0, 0, 1, 1, 2, 2],
        "clusters": [],
    }
    assert list_turns(*read("a.jsonl", json.dumps(record))) == [("I agree", "Ann"), ("Yes", "Bo")]


def test_a_list_of_participants_is_no_speaker_column(read):
    record = {"sentences": [["Hi", "there", "."]], "speakers": ["Ann", "Bo"], "clusters": []}
    assert read("a.jsonl", json.dumps(record))[0].speakers == {}


def test_a_speaker_name_is_one_conll_column(read):
    document = Document("a", "Hello.", speakers={(0, 6): "Ann  Lee"})
    assert list_turns(*read("a.conll", write_to_bytes([document], "conll"))) == [
        ("Hello.", "Ann_Lee")
    ]


def test_to_doc_and_from_doc_keep_speakers():
    doc = corpora.to_doc(DIALOGUE, spacy.blank("en").vocab)
    assert list_doc_turns(doc) == EXPECTED_TURNS
    assert corpora.from_doc(doc).speakers == DIALOGUE.speakers


@pytest.mark.parametrize("own_tokens", [False, True])
def test_the_parse_cache_separates_speakers_of_one_text(tmp_path, own_tokens):
    nlp = spacy.blank("en")
    spoken = corpora.from_doc(corpora.to_doc(DIALOGUE, nlp.vocab))
    for _ in range(2):
        documents = [spoken, replace(spoken, speakers={})]
        docs = corpora.parse(documents, nlp, tmp_path, own_tokens=own_tokens).docs
        assert list(map(list_doc_turns, docs)) == [EXPECTED_TURNS, []]


def test_components_of_the_pipeline_see_the_speakers():
    @Language.component("record_turns")
    def record_turns(doc):
        doc.user_data["turns"] = list_doc_turns(doc)
        return doc

    nlp = spacy.blank("en")
    nlp.add_pipe("record_turns")
    assert corpora.parse([DIALOGUE], nlp).docs[0].user_data["turns"] == EXPECTED_TURNS


def test_gum_speaker_comments_are_read(shared):
    [document] = corpora.read(shared / "corpora/gum/dep/GUM_conversation_grounded.conllu")
    assert list_turns(document)[0] == ("What'd you do Sabrina?", "Kendra")

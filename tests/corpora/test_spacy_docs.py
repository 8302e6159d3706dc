"""Docs and .spacy files, and parsing documents."""

import pytest
import spacy
from documents import build_conllu, get_chain_texts, parse_markup
from spacy.tokens import DocBin

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, Document

STORY = parse_markup("[1 Ann] lost [2 [1 her] key].")


def serialize_doc(doc):
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


@pytest.fixture
def doc(parse):
    doc = parse(STORY.text)
    corpora.add_clusters(doc, STORY)
    return doc


def test_one_file_holds_both_the_gold_and_our_results(read, doc):
    data = serialize_doc(spacy.blank("en").add_pipe("hobbs_resolver")(doc))
    [gold], [ours] = read("a.spacy", data), read("a.spacy", data, system=True)
    assert (gold.clusters, gold.links) == (STORY.clusters, None)
    assert get_chain_texts(ours) == [["Ann", "her"]]
    assert [link[:2] for link in ours.links] == [((9, 12), (0, 3))]


def test_a_systems_span_groups_are_found_or_named(read, doc):
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:4]]
    doc.spans["coref_head_clusters_1"] = [doc[0:1], doc[3:4]]
    assert get_chain_texts(read("a.spacy", serialize_doc(doc), system=True)[0]) == [
        ["Ann", "her key"]
    ]
    doc.spans["mine_1"] = [doc[1:2]]
    assert get_chain_texts(read("a.spacy", serialize_doc(doc), "mine")[0]) == [["lost"]]
    with pytest.raises(CorpusError, match=r"several prefixes .*mine"):
        read("a.spacy", serialize_doc(doc), system=True)
    with pytest.raises(CorpusError, match=r"no span groups yours_N. Its prefixes: coref_clusters"):
        read("a.spacy", serialize_doc(doc), "yours")


def test_fastcorefs_extension_is_a_systems_chains(read, doc):
    doc.user_data["._.", "coref_clusters", None, None] = [[(0, 3), (9, 16)]]
    assert get_chain_texts(read("a.spacy", serialize_doc(doc), system=True)[0]) == [
        ["Ann", "her key"]
    ]


def test_gold_never_passes_for_a_systems_chains_unannounced(read, doc):
    [line] = corpora.describe_repairs(read("a.spacy", serialize_doc(doc), system=True))
    assert "gold_clusters_N are the system's" in line


def test_a_damaged_file_is_named(read, doc):
    with pytest.raises(CorpusError, match=r"a\.spacy is damaged"):
        read("a.spacy", serialize_doc(doc)[:50])


def test_a_doc_on_gold_trees_keeps_the_text_and_the_sentences(read, base_nlp):
    rows = ["1 Ann 2 nsubj SpacesBefore=\\n", "2 ran 0 root", "", "# newpar", "1 Yes 0 root"]
    [document] = read("a.conllu", build_conllu(*rows))
    doc = corpora.to_doc(document, base_nlp.vocab, syntax=True)
    assert doc.text == document.text == "\nAnn ran\n\nYes"
    assert [sentence.root.text for sentence in doc.sents] == ["ran", "Yes"]
    assert (doc[1].dep_, doc[1].head.text) == ("nsubj", "ran")
    with pytest.raises(CorpusError, match="no dependency trees"):
        corpora.to_doc(STORY, base_nlp.vocab, syntax=True)


def test_parsing_on_own_tokens_keeps_them_and_the_sentences(read, base_nlp):
    line = '{"sentences": [["A", "middle-aged", "man"], ["he", "ran"]], "clusters": [[[0, 2]]]}'
    documents = read("a.jsonl", line)
    [doc] = corpora.parse(documents, base_nlp, own_tokens=True).docs
    assert [[t.text for t in s] for s in doc.sents] == [["A", "middle-aged", "man"], ["he", "ran"]]
    assert len(corpora.parse(documents, base_nlp).docs[0]) == 7
    [parsed] = corpora.with_syntax(documents, base_nlp)
    assert (parsed.tokens, parsed.syntax.deps[0]) == (documents[0].tokens, "det")


def test_mentions_that_cut_a_token_are_reported(base_nlp):
    parsed = corpora.parse([parse_markup("[1 Ann]s met [2 [3 Bob]by].")], base_nlp)
    assert [(m.text, m.tokens, m.kept) for m in parsed.unaligned] == [
        ("Ann", "Anns", True),
        ("Bob", "Bobby", False),
    ]
    assert [group[0].text for group in parsed.docs[0].spans.values()] == ["Anns", "Bobby"]
    assert "cut a token: 2" in parsed.describe_unaligned()[0]


def test_the_cache_goes_by_text_and_pipeline_and_holds_no_gold(tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"ORTH": "key"}]], {"TAG": "NN"})
    seen, pipe = [], nlp.pipe
    monkeypatch.setattr(nlp, "pipe", lambda texts: seen.extend(texts) or pipe(texts))
    corpora.parse([STORY, STORY], nlp, tmp_path)
    docs = corpora.parse([parse_markup("Hello."), Document("x", STORY.text)], nlp, tmp_path).docs
    assert seen == [STORY.text, "Hello."]
    assert [(doc.text, len(doc.spans)) for doc in docs] == [("Hello.", 0), (STORY.text, 0)]
    ruler.add([[{"ORTH": "Ann"}]], {"TAG": "NNP"})
    assert corpora.parse([STORY], nlp, tmp_path).docs[0][0].tag_ == "NNP"


def test_a_text_past_the_pipelines_limit_is_refused_by_name():
    nlp = spacy.blank("en")
    nlp.max_length = 10
    with pytest.raises(CorpusError, match="'story' has 17 characters"):
        corpora.parse([STORY], nlp)


def test_user_data_states_partial_gold(read, doc):
    doc.user_data["complete"] = False
    assert not read("a.spacy", serialize_doc(doc))[0].complete

"""Streaming, settings and the shared table."""

import gc
import itertools
import weakref

import pytest
import spacy
from pipelines import build_pipeline, create_empty_vocab, read_results
from spacy.language import Language
from spacy.pipeline.functions import merge_noun_chunks
from spacy.tokens import Doc

from spacy_arhybrid.annotation import read_span_groups
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.pipeline import batching

TEXT = "Marta Lopez lost her badge, so Peter lent her a spare key."


@Language.component("make_objects_subjects")
def make_objects_subjects(doc):
    for token in doc:
        token.dep_ = token.dep_.replace("dobj", "nsubj")
    return doc


@pytest.fixture
def batch_sizes(monkeypatch):
    """The number of Docs in each table that is built."""
    sizes, build = [], Discourse.from_docs

    def record_batch(docs, *arguments):
        sizes.append(len(docs))
        return build(docs, *arguments)

    monkeypatch.setattr(Discourse, "from_docs", record_batch)
    return sizes


def test_pipe_reads_an_endless_stream_lazily(base_nlp, parse, batch_sizes, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_TOKENS", 3 * len(parse(TEXT)))
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver")
    docs = nlp.pipe(parse(TEXT) for _ in itertools.count())
    assert all(doc._.chains for doc in itertools.islice(docs, 4))
    assert batch_sizes == [3, 3]


def test_an_error_handler_gets_only_the_bad_doc(base_nlp, parse):
    nlp, reported = build_pipeline(base_nlp.vocab, "hobbs_resolver"), []
    nlp.set_error_handler(lambda name, _, docs, error: reported.append((name, docs, type(error))))
    docs = [parse(TEXT), nlp.make_doc("She left."), parse(TEXT)]
    assert list(nlp.pipe(docs)) == [docs[0], docs[2]]
    assert reported == [("hobbs_resolver", [docs[1]], ValueError)]
    assert docs[2]._.chains


def test_an_error_of_the_consumer_is_not_the_handlers(base_nlp, parse):
    resolver = build_pipeline(base_nlp.vocab, "hobbs_resolver").get_pipe("hobbs_resolver")
    resolver.set_error_handler(spacy.util.ignore_error)
    docs = resolver.pipe([parse(TEXT), parse(TEXT)])
    next(docs)
    with pytest.raises(KeyError):
        docs.throw(KeyError())


def test_components_share_one_table_and_then_release_it(base_nlp, parse, batch_sizes):
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver", "mitkov_resolver", "cogniac_resolver")
    docs = list(nlp.pipe([parse(TEXT) for _ in range(5)], batch_size=3))
    last = weakref.ref(nlp(parse(TEXT)))
    assert batch_sizes == [3, 2, 1]
    alone = build_pipeline(base_nlp.vocab, "cogniac_resolver")(parse(TEXT))
    assert read_results(docs[4])["members"]["cogniac_resolver"] == read_results(alone)["links"]
    gc.collect()
    assert last() is None


@pytest.mark.parametrize("between", ["merge_entities", "make_objects_subjects"])
def test_a_table_is_not_shared_after_the_tokens_or_the_parse_change(
    base_nlp, parse, batch_sizes, between
):
    build_pipeline(base_nlp.vocab, "hobbs_resolver", between, "mitkov_resolver")(parse(TEXT))
    assert batch_sizes == [1, 1]


@pytest.mark.parametrize("factory", ["mitkov_resolver", "voting_selector", "hybrid_selector"])
def test_genders_override_the_lexicon_for_one_component(base_nlp, parse, factory):
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver", factory, genders={"SHE": ["john"]})
    doc = nlp(parse("The truck hit John. She was hurt."))
    assert doc[5]._.referent.text == "John"
    assert "John" not in [link.antecedent.text for link in doc._.resolver_links["hobbs_resolver"]]


def test_odd_names_in_genders_survive_saving(tmp_path):
    genders = {"she": ["Queen Mary 2", "Ke$ha", "$5", "St. Mary's", "Zoë", "100%"]}
    build_pipeline(create_empty_vocab(), "hobbs_resolver", genders=genders).to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("hobbs_resolver")
    assert loaded.source.genders == {"she": sorted(genders["she"])}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 70}, "`threshold` is a probability"),
        ({"rewrite_threshold": -0.1}, "`rewrite_threshold` is a probability"),
        ({"threshold": float("nan")}, "threshold"),
        ({"rewrite_threshold": True}, "rewrite_threshold"),
        ({"rewrite_threshold": "0.5"}, "rewrite_threshold"),
        ({"threshold": None}, "threshold"),
        ({"genders": {"Robin": ["they"]}}, "under he, she, it, they"),
        ({"genders": {"they": "Robin"}}, "genders"),
        ({"spans_prefix": ""}, "`spans_prefix` is empty"),
        ({"treshold": 0.5}, "treshold"),
    ],
)
def test_bad_settings_are_refused(config, message):
    with pytest.raises(ValueError, match=message):
        build_pipeline(create_empty_vocab()).add_pipe("hobbs_resolver", config=config)


def test_span_groups_are_written_only_on_request_and_replace_old_ones(base_nlp, parse):
    assert not build_pipeline(base_nlp.vocab, "hobbs_resolver")(parse(TEXT)).spans
    doc = parse(TEXT)
    doc.spans["output_7"] = doc.spans["output_heads_1"] = [doc[0:1]]
    build_pipeline(base_nlp.vocab, "hobbs_resolver", spans_prefix="output")(doc)
    assert set(doc.spans) == {"output_1", "output_heads_1"}
    assert read_span_groups(doc, "output") == [chain.mentions for chain in doc._.chains]


def test_a_rule_based_resolver_explains_itself_and_has_a_confidence(base_nlp, parse):
    doc = build_pipeline(base_nlp.vocab, "cogniac_resolver")(parse(TEXT))
    link = doc._.antecedent_links[0]
    assert link.to_json() == {
        "anaphor": {"start": 17, "end": 20, "text": "her"},
        "antecedent": {"start": 0, "end": 11, "text": "Marta Lopez"},
        "confidence": link.confidence,
        "resolver": "cogniac_resolver",
        "explanation": link.explanation,
    }
    assert link.explanation
    assert 0.75 < link.confidence < 1


def test_a_pleonastic_it_is_non_referential(base_nlp, parse):
    doc = build_pipeline(base_nlp.vocab, "mitkov_resolver")(
        parse("The fan died. It is hard to say why.")
    )
    assert (doc[4]._.anaphor_status, doc[4]._.antecedent) == ("non_referential", None)


def test_a_chain_is_named_by_its_fullest_name(base_nlp, parse):
    doc = parse("A nurse came. She was Marta's friend, said Marta Lopez, and she smiled.")
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[4:5]]
    doc.spans["coref_clusters_2"] = [doc[6:8], doc[11:13], doc[15:16]]
    build_pipeline(base_nlp.vocab, "nominal_resolver", "external_resolver")(doc)
    assert [chain.main.text for chain in doc._.chains] == ["A nurse", "Marta Lopez"]


def test_a_pronoun_in_a_merged_token_is_still_rewritten(base_nlp, parse):
    doc = merge_noun_chunks(parse("Daniel parked his van. He left."))
    assert doc._.chains == []
    build_pipeline(base_nlp.vocab, "hobbs_resolver")(doc)
    assert [link.anaphor.text for link in doc._.antecedent_links] == ["He"]
    assert doc._.resolved_text == "Daniel parked Daniel's van. Daniel left."


def test_a_doc_parsed_elsewhere_needs_no_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("hybrid_selector")
    doc = Doc(
        nlp.vocab,
        words=["Anna", "lost", "her", "keys", "."],
        pos=["PROPN", "VERB", "PRON", "NOUN", "PUNCT"],
        heads=[1, 1, 3, 1, 1],
        deps=["nsubj", "root", "nmod:poss", "obj", "punct"],
    )
    assert nlp(doc)[2]._.referent.text == "Anna"

"""Chains, referents, singletons, JSON and assignment, through the extensions."""

import gc
import json
import weakref
from pathlib import Path

import pytest
import srsly
from hypothesis import given
from parses import draw_docs
from pipelines import add_chains, build_pipeline
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_arhybrid import Chain
from spacy_arhybrid.pipeline.extensions import ERROR_EXTENSIONS, LINK_EXTENSIONS

STORY = "Marta Lopez lost her badge. She called the company, but it had closed."
MEETING = "Hanna met Felix at the station. They took a taxi, and they paid in cash."
EXTENSIONS = [*LINK_EXTENSIONS, *ERROR_EXTENSIONS]
NAMES = list(dict.fromkeys(path.split("._.")[1] for path in EXTENSIONS))


@pytest.fixture(scope="module")
def nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", preset="fast")


@pytest.fixture(scope="module")
def singleton_nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", preset="fast", singletons=True)


@pytest.fixture
def doc(nlp, parse):
    return nlp(parse(STORY))


def restore_doc(doc, vocab=None):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab if vocab is None else vocab))


def list_entities(doc):
    return [(chain.name, chain.kind) for chain in doc._.chains]


def list_texts(spans):
    return [span.text for span in spans]


TRANSFORMS = {
    "unchanged": lambda doc: doc,
    "docbin": restore_doc,
    "bare_vocab": lambda doc: restore_doc(doc, Vocab()),
    "merge_entities": merge_entities,
    "merge_noun_chunks": merge_noun_chunks,
    "from_docs": lambda doc: Doc.from_docs([Doc(doc.vocab, ["Oh"]), doc], exclude=["tensor"]),
}


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_entities_survive_saving_and_retokenization(doc, transform):
    doc = transform(doc)
    assert list_entities(doc) == [("Marta Lopez", "person"), ("the company", "organization")]
    for chain in doc._.chains:
        assert all(mention._.chain == mention.root._.chain == chain for mention in chain)


def test_a_chain_is_a_hashable_sequence_of_mentions(doc):
    person, company = doc._.chains
    assert isinstance(person, Chain)
    assert (person.id, company.id, len(person)) == (0, 1, 3)
    assert list_texts(person) == ["Marta Lopez", "her", "She"]
    assert person[0] == person.main
    assert {person: 1, company: 2}[doc[3]._.chain] == 1
    assert person != doc.copy()._.chains[0]


def test_a_token_needs_to_be_the_head_and_a_span_only_to_be_inside(doc):
    person = doc._.chains[0]
    assert (doc[0]._.chain, doc[1]._.chain, doc[2]._.chain) == (None, person, None)
    assert (doc[0:1]._.chain, doc[0:3]._.chain, doc[1:1]._.chain) == (person, None, None)


def test_a_doc_without_results_has_empty_values(parse):
    doc = parse(STORY)
    assert (doc[3]._.referents, doc[3]._.chain, doc[3:4]._.chain) == ([], None, None)


def test_reading_chains_does_not_keep_the_doc_alive(nlp, parse):
    doc = nlp(parse(STORY))
    assert doc[1]._.chain.to_json() == doc[0:2]._.chain.to_json()
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_format_1_docs_have_names_and_heads(base_nlp):
    path = Path(__file__).parents[1] / "fixtures" / "format1" / "annotated.spacy"
    chains = [c for doc in DocBin().from_disk(path).get_docs(base_nlp.vocab) for c in doc._.chains]
    assert {"person", "other"} <= {chain.kind for chain in chains if chain.name}
    for chain in chains:
        assert chain.main._.chain == chain
        assert chain in [token._.chain for token in chain.main]


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_a_split_antecedent_gives_several_referents(nlp, parse, transform):
    doc = transform(nlp(parse(MEETING)))
    first, second = (token for token in doc if token.text.lower() == "they")
    assert list_texts(first._.referents) == list_texts(second._.referents) == ["Hanna", "Felix"]
    assert first._.antecedent is first._.referent is second._.referent is None
    assert first._.anaphor_status == "resolved"


def test_a_split_antecedent_that_loses_a_part_is_dropped(nlp, parse):
    doc = nlp(parse(MEETING))[2:].as_doc(copy_user_data=True)
    assert (doc[5].text, doc[5]._.referents, doc[5]._.anaphor_status) == ("They", [], "unresolved")


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ({"kb_id": "Q1"}, "Q1"),
        ({"span_id": "marta"}, "marta"),
        ({"kb_id": "Q1", "span_id": "marta"}, "Q1"),
        ({"kb_id": "NIL"}, None),
    ],
)
def test_a_chain_carries_the_users_id(nlp, parse, ids, expected):
    doc = parse(STORY)
    doc.ents = [Span(doc, 0, 2, "PERSON", **ids)]
    assert [chain.kb_id for chain in restore_doc(nlp(doc))._.chains] == [expected, None]


def test_a_name_inside_an_entity_span_does_not_take_its_id(singleton_nlp, parse):
    doc = parse("The Bank of England raised its rates.")
    doc.ents = [Span(doc, 1, 4, "ORG", kb_id="Q1")]
    assert [chain.name for chain in singleton_nlp(doc)._.chains if chain.kb_id] == [
        "Bank of England"
    ]


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_singletons_get_chains(singleton_nlp, parse, transform):
    doc = transform(singleton_nlp(parse("Marta Lopez is a nurse. She saw no doctor in Oslo.")))
    assert list_entities(doc) == [("Marta Lopez", "person"), ("Oslo", "place")]
    assert list(map(len, doc._.chains)) == [2, 1]
    assert doc[-2]._.chain.id == 1


def test_the_parts_of_a_name_are_no_singletons(singleton_nlp, parse):
    doc = parse("The Bank of England sued Procter & Gamble.")
    doc.ents = [Span(doc, 1, 4, "ORG"), Span(doc, 5, 8, "ORG")]
    names = [chain.name for chain in singleton_nlp(doc)._.chains]
    assert names == ["Bank of England", "Procter & Gamble"]


def test_a_phrase_whose_apposition_is_in_a_chain_is_no_singleton(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "external_resolver", singletons=True)
    doc = nlp(add_chains(parse("The minister, Helena Brand, resigned. She left."), [(3, 5), 8]))
    assert [list_texts(chain) for chain in doc._.chains] == [["Helena Brand", "She"]]


def test_a_pronoun_beside_markup_has_its_referent_and_chain(nlp, parse):
    doc = nlp(parse("<p>Then Tom Lee came in. We thanked <i>him</i>.</p>"))
    [token] = [token for token in doc if "him" in token.text]
    assert token.text != "him"
    assert (token._.anaphor_status, token._.chain.name) == ("resolved", "Tom Lee")
    assert token._.referent._.chain == token._.chain


def test_singletons_follow_a_cut_and_a_second_run(nlp, singleton_nlp, parse):
    doc = singleton_nlp(parse(STORY))
    assert list_entities(doc[:3].as_doc(copy_user_data=True)) == [("Marta Lopez", "person")]
    assert [len(chain) for chain in doc._.chains] == [3, 1, 2]
    assert [len(chain) for chain in nlp(doc)._.chains] == [3, 2]


@pytest.fixture
def analyzed_doc(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "mitkov_resolver", "error_analyzer")
    return nlp(add_chains(parse(STORY), [(0, 2), 3], [(3, 5), 6]))


def parse_values(line):
    return json.loads(line, parse_float=lambda text: round(float(text), 5))["_"]


def test_every_extension_passes_through_json(analyzed_doc):
    data = analyzed_doc.to_json(underscore=NAMES)
    values = parse_values(srsly.json_dumps(data))
    standard_values = parse_values(json.dumps(data, default=lambda value: value.to_json()))
    assert values == standard_values
    assert all(values[name] for name in NAMES)
    marta = {"start": 0, "end": 11, "text": "Marta Lopez"}
    assert (values["chains"][0]["name"], values["chains"][0]["main"]) == ("Marta Lopez", marta)
    assert values["referents"][0] == {"start": 17, "value": [marta]}
    assert values["chain"][0] == {"start": 6, "value": 0}

    restored = restore_doc(Doc(analyzed_doc.vocab).from_json(data))
    assert parse_values(json.dumps(restored.to_json(underscore=NAMES))) == values


@pytest.mark.parametrize("path", [p for p in EXTENSIONS if p != "doc._.resolved_text"])
def test_assignment_raises_and_names_the_remedy(doc, path):
    owner, name = path.split("._.")
    target = {"doc": doc, "token": doc[3], "span": doc[0:2]}[owner]
    with pytest.raises(AttributeError, match=rf"{name}` .*read-only.*doc\.spans"):
        target._.set(name, None)


@given(draw_docs())
def test_any_parse_gives_clean_names_and_disjoint_chains(singleton_nlp, doc):
    doc = singleton_nlp(doc)
    mentions = [(m.start, m.end) for chain in doc._.chains for m in chain]
    assert len(set(mentions)) == len(mentions)
    for chain in doc._.chains:
        assert chain.name is None or chain.name == " ".join(chain.name.split()) != ""
        assert all(mention._.chain == chain for mention in chain)

"""external_resolver, and living beside other packages' extensions."""

from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from pipelines import add_chains, assert_consistent, build_pipeline, create_empty_vocab
from spacy.tokens import Doc, Token
from spacy.tokens.underscore import Underscore

from spacy_arhybrid.pipeline.extensions import register_free_extensions

TEXT = "Before she left, the old nurse thanked Anna. She waved her hand."


@pytest.fixture(autouse=True)
def _isolate_extensions(monkeypatch):
    for table in ("doc_extensions", "token_extensions"):
        monkeypatch.setattr(Underscore, table, dict(getattr(Underscore, table)))


@pytest.fixture
def nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, "external_resolver")


def list_links(doc):
    return [(link.anaphor.start, link.antecedent.text) for link in doc._.antecedent_links]


def register_fastcoref_extensions():
    for name, default in (("resolved_text", ""), ("coref_clusters", None)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=default)


def test_pronouns_link_to_the_previous_mention_in_any_order_of_spans(nlp, parse):
    assert list_links(nlp(add_chains(parse(TEXT), [12, 8, 10]))) == [(10, "Anna"), (12, "She")]


def test_a_pronoun_that_opens_its_chain_links_forward(nlp, parse):
    doc = nlp(add_chains(parse(TEXT), [1, (4, 7), 10]))
    assert list_links(doc) == [(1, "the old nurse"), (10, "the old nurse")]


def test_a_head_word_stands_for_its_phrase(nlp, parse):
    assert list_links(nlp(add_chains(parse(TEXT), [6, 10]))) == [(10, "the old nurse")]


def test_a_clause_is_an_antecedent_but_no_referent(nlp, parse):
    doc = nlp(add_chains(parse(TEXT), [(1, 3), 7, 10, 12]))
    assert list_links(doc) == [(7, "she left"), (10, "she left"), (12, "She")]
    assert doc[10]._.referent is None
    assert doc._.resolved_text == TEXT


def test_a_mention_in_two_chains_makes_no_cycle(nlp, parse):
    doc = nlp(add_chains(parse(TEXT), [1, 8, 10, 10], [10, 1, 6, 12], []))
    assert list_links(doc) == [(1, "Anna"), (10, "Anna"), (12, "the old nurse")]
    assert_consistent(doc)


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_chains_come_from_an_extension_of_character_offsets(nlp, parse, form):
    register_fastcoref_extensions()
    doc = parse(TEXT)
    assert list_links(nlp(doc)) == []
    doc._.coref_clusters = [form([form((39, 43)), form((45, 48))])]
    assert list_links(nlp(doc)) == [(10, "Anna")]
    Doc.remove_extension("coref_clusters")
    assert list_links(nlp(Doc(doc.vocab).from_bytes(doc.to_bytes()))) == [(10, "Anna")]


@pytest.mark.parametrize(
    ("chains", "message"),
    [
        ("Anna", "it holds 'Anna'"),
        ([["Anna", "She"]], "one mention is 'Anna'"),
        ([(39, 43), (45, 48)], "one mention is 39"),
        ([[(39, 43), (45, 480)]], r"\(45, 480\) is not a span of a text of 64 characters"),
    ],
)
def test_chains_in_another_form_are_refused(nlp, parse, chains, message):
    Doc.set_extension("coref_clusters", default=chains, force=True)
    with pytest.raises(ValueError, match=f"character offsets, but {message}"):
        nlp(parse(TEXT))


def test_it_never_overwrites_the_groups_that_it_reads(base_nlp):
    with pytest.raises(ValueError, match="would overwrite"):
        build_pipeline(base_nlp.vocab, "external_resolver", spans_prefix="coref_clusters")


@pytest.mark.parametrize("fastcoref_first", [True, False])
def test_resolved_text_is_shared_with_fastcoref(base_nlp, parse, fastcoref_first):
    if fastcoref_first:
        Doc.remove_extension("resolved_text")
    register_fastcoref_extensions()
    doc = parse(TEXT)
    doc._.resolved_text = "before"
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver")
    assert doc._.resolved_text == "before"
    doc._.resolved_text = "after"
    assert Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())._.resolved_text == "after"
    assert nlp(parse("Anna lost her key."))._.resolved_text == "Anna lost Anna's key."


def test_coreferee_keeps_its_extensions(base_nlp, parse):
    for owner in (Doc, Token):
        owner.set_extension("coref_chains", default=None)
    doc = parse(TEXT)
    doc._.coref_chains = doc[1]._.coref_chains = chains = object()
    assert build_pipeline(base_nlp.vocab, "hobbs_resolver")(doc)._.chains
    assert doc._.coref_chains is doc[1]._.coref_chains is chains


def test_another_extension_of_our_name_is_left_alone_until_a_component_needs_it():
    Doc.set_extension("errors", default="theirs", force=True)
    register_free_extensions()
    nlp = spacy.blank("en")
    nlp.add_pipe("hobbs_resolver")
    assert nlp("")._.errors == "theirs"
    with pytest.raises(ValueError, match=r'Doc.remove_extension\("errors"\)'):
        nlp.add_pipe("error_analyzer")


def test_adding_a_component_registers_a_removed_extension():
    Token.remove_extension("referent")
    build_pipeline(create_empty_vocab()).add_pipe("hobbs_resolver")
    assert Token.has_extension("referent")


def test_none_mentions_of_fastcoref_are_skipped(nlp, parse):
    register_fastcoref_extensions()
    doc = parse(TEXT)
    doc._.coref_clusters = [[(39, 43), None, (45, 48)], [None]]
    assert list_links(nlp(doc)) == [(10, "Anna")]


class ChainHolder(list):
    """As coreferee's class of this name, it iterates over chains of mentions."""


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize(
    "text", ["Anna Berg left. She waved.", "Anna Berg left the **old** town. She waved."]
)
def test_coreferee_token_indices_count_in_the_users_doc(base_nlp, text, merge):
    Doc.set_extension("coref_chains", default=None, force=True)
    doc = base_nlp(text)
    if merge:
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
    pronoun = len(doc) - 3
    mentions = [SimpleNamespace(token_indexes=[index]) for index in (int(not merge), pronoun)]
    doc._.coref_chains = ChainHolder([mentions])
    nlp = build_pipeline(base_nlp.vocab, "external_resolver", source="coref_chains")
    assert list_links(nlp(doc)) == [(pronoun, "Anna Berg")]


def test_character_offsets_count_the_markup(nlp, base_nlp):
    register_fastcoref_extensions()
    doc = base_nlp("The **old** nurse met Anna. She waved.")
    doc._.coref_clusters = [[(22, 26), (28, 31)]]
    assert list_links(nlp(doc)) == [(len(doc) - 3, "Anna")]

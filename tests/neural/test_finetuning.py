"""Fine-tuning `neural_resolver` on a user's gold."""

import numpy as np
import pytest

from spacy_arhybrid.annotation import Annotation
from spacy_arhybrid.corpora import Document
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers import copy_member, create_member
from spacy_arhybrid.resolvers.members import deserialize_member, serialize_member
from spacy_arhybrid.resolvers.neural import resolver
from spacy_arhybrid.training.examples import label_documents
from spacy_arhybrid.training.folds import cross_validate

NAMES = ["Anna", "Laura", "Susan", "Marta", "Emma", "Julia", "Karen"]


def build_document(first, second):
    """Return a text whose gold gives the pronoun to the name that the model does not prefer."""
    text = f"{first} stood beside {second}, and she smiled."
    cluster = [(text.index(word), text.index(word) + len(word)) for word in (second, "she")]
    return Document(text, text, Annotation.from_offsets([cluster]))


@pytest.fixture
def example(parse):
    documents = [build_document(a, b) for a in NAMES[:4] for b in NAMES if a != b]
    return label_documents(documents, [parse(document.text) for document in documents])


def find_antecedent(member, doc):
    [row] = member.resolve(Discourse.from_docs([doc])).rows
    return doc.text[slice(*row.antecedent)]


def test_it_learns_the_golds_convention_and_saves_it(example, parse):
    shipped, doc = (
        create_member("neural_resolver"),
        parse("Linda stood beside Olga, and she smiled."),
    )
    member = copy_member(shipped)
    member.fit([example])
    loaded = deserialize_member(serialize_member(member), "trained")
    assert [find_antecedent(m, doc) for m in (shipped, member, loaded)] == ["Linda", "Olga", "Olga"]
    assert loaded.get_state().files == shipped.get_state().files


def test_the_folds_encode_the_corpus_once(example, monkeypatch):
    encode_words, calls = resolver.encode_words, []
    monkeypatch.setattr(resolver, "encode_words", lambda *a: calls.append(a) or encode_words(*a))
    cross_validate(create_member("neural_resolver"), [example], 0, lambda: None)
    assert len(calls) == 1


def test_documents_without_labels_change_nothing(example):
    member = create_member("neural_resolver")
    expected = member.resolve(example.discourse).antecedent_indices
    member.fit([example.select_docs(np.zeros(len(example.golds), dtype=bool))])
    assert np.array_equal(member.resolve(example.discourse).antecedent_indices, expected)

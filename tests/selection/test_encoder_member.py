"""`encoder_resolver` as a member of the hybrid, with the real encoder."""

import pytest
import spacy
from pipelines import assert_consistent, build_pipeline, read_results

from spacy_arhybrid.resolvers.encoder.backbone import Encoder
from spacy_arhybrid.selection import PRESETS

pytest.importorskip("torch", reason="needs the encoder extra")

MEMBERS = [*PRESETS["fast"], "encoder_resolver"]
AMBIGUOUS_TEXT = "The boy could not lift the suitcase onto the shelf because it was too heavy."
FILLER = "Prices rose in the spring, and wages followed in the autumn. "


@pytest.fixture(scope="module")
def nlp_with_encoder(base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", members=MEMBERS)


@pytest.fixture
def encoded_words(monkeypatch):
    read, all_words = Encoder.read, []

    def record_words(self, words, *args, **kwargs):
        all_words.extend(words)
        return read(self, words, *args, **kwargs)

    monkeypatch.setattr(Encoder, "read", record_words)
    return all_words


@pytest.mark.parametrize(
    ("text", "referent"),
    [
        (AMBIGUOUS_TEXT, "the suitcase"),
        ("The farmers sold the apples before they were ripe.", "the apples"),
        ("The farmers sold the apples before they went home.", "The farmers"),
    ],
)
def test_it_resolves_what_needs_knowledge(nlp_with_encoder, parse, text, referent):
    doc = nlp_with_encoder(parse(text))
    assert [token._.referent.text for token in doc if token._.referent] == [referent]
    assert "encoder_resolver supports" in doc._.antecedent_links[-1].explanation
    assert_consistent(doc)


def test_only_the_text_around_a_low_confidence_pronoun_is_encoded(
    nlp_with_encoder, parse, encoded_words
):
    doc = nlp_with_encoder(parse(FILLER * 30 + AMBIGUOUS_TEXT + " " + FILLER * 30))
    assert "suitcase" in encoded_words
    assert len(encoded_words) < len(doc) / 5


def test_a_high_confidence_pronoun_is_not_encoded(
    nlp_with_encoder, parse, encoded_words, monkeypatch
):
    monkeypatch.setattr("spacy_arhybrid.resolvers.encoder.resolver.SKIP_CONFIDENCE", 0.8)
    doc = nlp_with_encoder(parse("Mr. Hale lost his hat."))
    assert encoded_words == []
    assert doc[3]._.referent.text == "Mr. Hale"
    assert "not read" in doc._.resolver_links["encoder_resolver"][0].explanation


def test_a_docs_links_do_not_depend_on_its_batch(nlp_with_encoder, parse):
    texts = [
        AMBIGUOUS_TEXT,
        FILLER,
        "Ann met the twins. They gave her a book, and she read it.",
        "",
    ]
    batch_docs = nlp_with_encoder.pipe(parse(text) for text in texts)
    assert [read_results(doc)["tokens"] for doc in batch_docs] == [
        read_results(nlp_with_encoder(parse(text)))["tokens"] for text in texts
    ]


def test_a_saved_pipeline_keeps_the_member(nlp_with_encoder, parse, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("hybrid_selector", config={"members": MEMBERS})
    nlp.to_disk(tmp_path)
    selector = spacy.load(tmp_path).get_pipe("hybrid_selector")
    assert read_results(selector(parse(AMBIGUOUS_TEXT))) == read_results(
        nlp_with_encoder(parse(AMBIGUOUS_TEXT))
    )

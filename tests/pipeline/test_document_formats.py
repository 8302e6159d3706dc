"""Chains and rewritten text for transcripts, forms, email and HTML, on the real model."""

import pytest
import spacy
from spacy.tokens import DocBin


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    ruler = nlp.add_pipe("entity_ruler", before="ner")
    ruler.add_patterns([{"label": "ORG", "pattern": "Norvatek", "id": "Q1"}])
    nlp.add_pipe("hybrid_selector", config={"preset": "fast", "singletons": True})
    return nlp


def find_token(doc, text):
    """Return the last token of `doc` with this text."""
    return [token for token in doc if token.text == text][-1]


def test_speaker_is_not_third_person_in_own_turn(nlp):
    doc = nlp("Ann: Hello.\nJulia: Tom is late, and he knows it.\nTom: And he said he would call.")
    pronouns = [token for token in doc if token.text == "he"]
    tom = find_token(doc, "Tom")._.chain
    assert [pronoun._.chain == tom for pronoun in pronouns] == [True, False, False]


@pytest.mark.parametrize("label", ["Anna_Smith", "anna.smith", "AnnaSmith"])
def test_first_name_joins_handle(nlp, label):
    doc = nlp(f"{label}: I sent it.\nTom: Good.\nJulia: Anna is right. She sent it.")
    assert find_token(doc, "She")._.chain == doc[0]._.chain is not None


def test_vocative_after_initial_conjunction_is_addressee(nlp):
    doc = nlp("Helen: Go on.\nAnna: I object.\nTom: But Helen, you signed it.\nAnna: Exactly.")
    assert find_token(doc, "you")._.referent.text == "Helen"


def test_role_refers_to_value_of_latest_field(nlp):
    doc = nlp(
        "Patient: Ann Lee   MRN: 4488\nThe patient is stable.\n\n"
        "Patient: Omar Haddad   MRN: 4489\nThe patient has a fever."
    )
    names = [token._.chain.name for token in doc if token.text == "patient"]
    assert names == ["Ann Lee", "Omar Haddad"]


def test_email_has_inverted_sender_name_and_no_formula_singletons(nlp):
    doc = nlp(
        "From: Chen, Wei <wei@example.com>\nTo: Ann Lee <ann@example.com>\nCc: Tom Berg\n\n"
        "Hi Ann,\n\nI sent the report.\n\nThanks,\nWei"
    )
    assert find_token(doc, "I")._.chain.name == "Wei Chen"
    assert find_token(doc, "Wei")._.chain == find_token(doc, "I")._.chain
    assert not {"Cc", "Thanks"} & {chain.name for chain in doc._.chains}


@pytest.mark.parametrize("text", ["<p>Norvatek grew.</p>", "[Norvatek](https://example.com) grew."])
def test_kb_id_of_name_adjacent_to_markup(nlp, text):
    data = DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert [(chain.name, chain.kb_id) for chain in doc._.chains] == [("Norvatek", "Q1")]


def test_replacement_has_whole_ampersand_name(nlp):
    doc = nlp("I saw Johnson & Johnson raise its prices.")
    assert doc._.resolved_text == "I saw Johnson & Johnson raise Johnson & Johnson's prices."

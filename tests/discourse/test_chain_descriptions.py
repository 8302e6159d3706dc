"""`Chain.name` and `Chain.kind`, on parses that are written out."""

import pytest
from parses import build_doc

from spacy_arhybrid.annotation import MentionKind
from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.chains.kinds import classify_entity
from spacy_arhybrid.discourse.chains.mentions import ChainMention
from spacy_arhybrid.discourse.chains.naming import choose_name


def build_chain(*phrases):
    """Return the largest mention of each phrase, which is the subject of a sentence of its own."""
    doc = build_doc(*(f"(nsubj {phrase}) left ." for phrase in phrases))
    spans = Discourse.from_docs([doc]).spans
    mentions = []
    for sentence in doc.sents:
        inside = [s for s in spans.spans if sentence.start_char <= s[0] < sentence.end_char]
        offsets = max(inside, key=lambda span: span[1] - span[0])
        kind = MentionKind(spans.kind[spans.spans.index(offsets)])
        head = doc.char_span(*spans.heads[offsets])[0]
        mentions.append(ChainMention(doc.char_span(*offsets), head, kind))
    return mentions


FULL_NAME = "(compound Tom/NNP/PERSON) Hanks/NNP/PERSON"


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["(compound Hello) Noor"], "Noor"),
        (["(compound Good) (compound Morning) Noor"], "Noor"),
        (["(compound Dear) (compound Mr.) Okafor"], "Mr. Okafor"),
        (["(compound Poor/NNP/PERSON) Wickham/NNP/PERSON", "Wickham", "he"], "Wickham"),
        (["(amod Weary) Wickham", "he"], "Wickham"),
        (["(compound Little/NNP/GPE) Rock/NNP/GPE"], "Little Rock"),
        (["Noor 's"], "Noor"),
        ([f"the (compound actor) {FULL_NAME}"], "Tom Hanks"),
        ([f"(compound President) {FULL_NAME}"], "Tom Hanks"),
        ([f"(poss my) friend (appos {FULL_NAME})"], "Tom Hanks"),
        ([f"{FULL_NAME} (prep of (pobj Acme))"], "Tom Hanks"),
        (["the Bank (prep of (pobj England))"], "Bank of England"),
        (["the nurse", "Hanks", FULL_NAME, "he"], "Tom Hanks"),
        (["(compound President) Hanks", FULL_NAME], "Tom Hanks"),
        (["NOOR", "Noor"], "Noor"),
        (["NSA", "the (compound National) (compound Safety) Agency"], "National Safety Agency"),
        (["Veltrix", "(compound Dunmore) Systems"], "Veltrix"),
        (["The (amod old) pump (relcl (nsubj that/WDT) broke)", "it"], "the old pump"),
        (["(poss her) mother", "(poss Noor 's) mother"], "Noor's mother"),
        (["Ann (cc and) (conj Bob)", "they"], "Ann and Bob"),
        (["she", "she"], None),
        (["That/DT", "it"], None),
    ],
)
def test_name(phrases, expected):
    mentions = build_chain(*phrases)
    assert choose_name(mentions, is_person=classify_entity(mentions) == "person") == expected


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        ([FULL_NAME], "person"),
        (["Zorbek/NNP/ORG", "she"], "person"),
        (["Zorbek/NNP/ORG", "I"], "person"),
        (["the nurse"], "person"),
        (["Ann (cc and) (conj Bob)", "they"], "person"),
        (["Zorbek/NNP/PERSON", "the retailer", "it"], "organization"),
        (["(compound Zorbek) Ltd", "the Landlord", "the Landlord"], "organization"),
        (["the committee"], "organization"),
        (["Zorbek/NNP/GPE"], "place"),
        (["the kitchen", "it"], "place"),
        (["the pump", "it"], "other"),
        (["it", "it"], "other"),
    ],
)
def test_kind(phrases, expected):
    assert classify_entity(build_chain(*phrases)) == expected

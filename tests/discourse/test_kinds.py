import pytest
from parses import build_doc, get_mention_text

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.identity.kinds import build_category_pairs, resolve_category_nouns

ACME, GLOBEX = "Acme/NNP/ORG", "Globex/NNP/ORG"
FIRM_GREW = "(nsubj The firm) grew ."


def resolve_last_noun(*sentences):
    discourse = Discourse.from_docs([build_doc(*sentences)])
    names = resolve_category_nouns(discourse)
    return [get_mention_text(discourse, name) for name in names if name >= 0]


@pytest.mark.parametrize(
    "before",
    [
        [f"(nsubj {ACME}) hired (dobj Mary/NNP/PERSON) ."],
        [f"(nsubj Mary/NNP/PERSON) joined (dobj {ACME}) ."],
        [f"(nsubj {ACME}) sued (dobj {GLOBEX}) ."],
        [f"(nsubj {ACME}) won .", "(nsubj Prices/NNS) fell ."],
    ],
)
def test_a_kind_of_organisation_takes_the_one_clear_name(before):
    assert resolve_last_noun(*before, FIRM_GREW) == ["Acme"]


@pytest.mark.parametrize(
    "sentences",
    [
        [f"(nsubj {ACME}) won .", f"(nsubj {GLOBEX}) lost .", FIRM_GREW],
        [f"(nsubj {ACME}) won .", *["(nsubj Prices/NNS) fell ."] * 2, FIRM_GREW],
        [f"(nsubj {ACME}) bought (dobj the firm) ."],
        [f"(nsubj {ACME}) won .", "(nsubj A firm) grew ."],
        [f"(nsubj {ACME}) won .", "(nsubj The (amod other) firm) grew ."],
        ["(nsubj Mary/NNP/PERSON) won .", FIRM_GREW],
    ],
)
def test_a_doubtful_kind_takes_no_name(sentences):
    assert resolve_last_noun(*sentences) == []


def test_a_place_is_a_candidate_but_never_clear():
    sentences = "(nsubj Lyon/NNP/GPE) won .", "(nsubj The country) cheered ."
    discourse = Discourse.from_docs([build_doc(*sentences)])
    assert [get_mention_text(discourse, name) for name in build_category_pairs(discourse)[1]] == [
        "Lyon"
    ]
    assert resolve_last_noun(*sentences) == []

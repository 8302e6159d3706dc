"""The shipped ranker and nominal resolver, on the real model's parses."""

import numpy as np
import pytest
from parses import get_coreferent_links, get_mention_text

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.resolvers import create_member


@pytest.fixture(scope="module")
def list_links(parse):
    def resolve_text(method, text):
        discourse = Discourse.from_docs([parse(text)])
        links = get_coreferent_links(create_member(method).resolve(discourse))
        pairs = zip(links.anaphor, links.antecedent, strict=True)
        return [
            (get_mention_text(discourse, row), get_mention_text(discourse, other))
            for row, other in pairs
        ]

    return resolve_text


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Helen Marsh runs the lab. Last year Marsh won a prize.", ("Marsh", "Helen Marsh")),
        (
            "The World Health Organization met on Monday. The WHO issued a warning.",
            ("The WHO", "The World Health Organization"),
        ),
        (
            "We bought a new boiler in May. The boiler broke in June.",
            ("The boiler", "a new boiler"),
        ),
        (
            "Microsoft reported a profit. The company also named a chief.",
            ("The company", "Microsoft"),
        ),
        ('"I am tired," said Laura.', ("I", "Laura")),
    ],
)
def test_the_nominal_resolver_links(list_links, text, link):
    assert link in list_links("nominal_resolver", text)


@pytest.mark.parametrize(
    "text",
    [
        "A dog barked in the yard. Later I bought a dog for my son.",
        "Peter Marsh teaches. Helen Marsh runs the lab.",
    ],
)
def test_the_nominal_resolver_separates_distinct_entities(list_links, text):
    assert [link for link in list_links("nominal_resolver", text) if link[0] != "my"] == []


@pytest.mark.parametrize(
    "text",
    [
        "Tom closed the window because it was snowing.",
        "The phone rang twice. It was Helen who answered.",
        "The drill is heavy. It is important to wear gloves.",
    ],
)
def test_the_ranker_finds_pleonastic_it(parse, text):
    discourse = Discourse.from_docs([parse(text)])
    (pronoun,) = discourse.pronouns
    assert create_member("ranker_resolver").resolve(discourse).non_referential_indices.tolist() == [
        pronoun
    ]


@pytest.mark.parametrize("subject", ["Tom and Nina", "The cat and the dog", "Sam and his wife"])
def test_they_after_a_coordinated_subject_is_all_of_it(list_links, subject):
    assert list_links("ranker_resolver", f"{subject} came home. They were wet.")[-1] == (
        "They",
        subject,
    )


@pytest.mark.parametrize("text", ["Robert held her coat.", "Linda mended his shirt."])
def test_a_common_name_of_the_other_gender_is_no_antecedent(list_links, text):
    assert list_links("ranker_resolver", text) == []


@pytest.mark.parametrize("text", ["Gustav held her coat.", "Priya mended his shirt."])
def test_a_rare_name_of_the_other_gender_has_a_low_confidence(parse, text):
    annotation = create_member("ranker_resolver").resolve(Discourse.from_docs([parse(text)]))
    assert get_coreferent_links(annotation).confidence.max(initial=0) < 0.5


def test_a_mark_that_was_tagged_as_a_name_is_no_antecedent(list_links):
    assert list_links("ranker_resolver", "Yahoo! closed its office.") == [("its", "Yahoo")]


def test_the_ranker_gives_he_and_she_the_same_odds_for_an_occupation(parse):
    text = "The nurse thanked the mechanic because {} had fixed the car."
    he, she = (
        create_member("ranker_resolver").predict(Discourse.from_docs([parse(text.format(pronoun))]))
        for pronoun in ("he", "she")
    )
    assert np.allclose(he.pairs, she.pairs, atol=1e-5)

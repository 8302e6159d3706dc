import numpy as np
import pytest
from hypothesis import given
from parses import build_table, draw_docs

from spacy_arhybrid.annotation import Links, decode_links
from spacy_arhybrid.discourse import Discourse, Person
from spacy_arhybrid.discourse.constraints import build_constraints
from spacy_arhybrid.discourse.identity.distinct_names import find_distinct_names
from spacy_arhybrid.discourse.identity.proper_names import Relation, compare_names, normalize_name


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("ann lee", "lee", Relation.VARIANT),
        ("john f. kennedy", "john fitzgerald kennedy", Relation.VARIANT),
        ("ben ortiz", "benjamin ortiz", Relation.VARIANT),
        ("acme ltd.", "acme", Relation.VARIANT),
        ("bank of england", "boe", Relation.VARIANT),
        ("u.s.", "america", Relation.VARIANT),
        ("łukasz gómez", "lukasz gomez", Relation.VARIANT),
        ("ann", "lee", Relation.UNRELATED),
        ("ann lee", "tom lee", Relation.CONFLICT),
        ("korea", "north korea", Relation.CONFLICT),
        ("tom lee", "tom lee jr.", Relation.CONFLICT),
        ("tartu", "university of tartu", Relation.CONFLICT),
        ("ann lee", "lee ltd", Relation.CONFLICT),
        ("room 10", "room 101", Relation.CONFLICT),
    ],
)
def test_names_are_compared_in_either_order(first, second, expected):
    names = normalize_name(first), normalize_name(second)
    assert compare_names(*names) == compare_names(*reversed(names)) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("(nsubj (compound Ann) Vale) sold (dobj Vale) .", True),
        ("(nsubj (compound Ann) Vale (prep of (pobj Vale))) spoke .", True),
        ("(nsubj (compound Ann) Vale) writes (prep as (pobj Vale)) .", False),
        ("(nsubj (compound Ann) Vale) said (ccomp (nsubj Vale) left) .", False),
    ],
)
def test_syntax_shows_that_two_names_are_distinct(sentence, expected):
    assert bool(find_distinct_names(build_table(sentence))) == expected


@given(draw_docs())
def test_no_links_put_he_and_she_in_one_chain(doc):
    discourse = Discourse.from_docs([doc])
    rows, persons = discourse.mentions.rows, discourse.mentions.person
    links = Links.build(rows[1:], rows[:-1])
    roots = decode_links(discourse.spans, [links], build_constraints(discourse)).root_indices
    assert not len(np.intersect1d(roots[persons == Person.HE], roots[persons == Person.SHE]))

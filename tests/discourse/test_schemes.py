"""A sentence gives the same table in spaCy's labels as in Universal Dependencies."""

from dataclasses import asdict

import pytest
from parses import build_table

SENTENCES = {
    "objects": (
        "(nsubj Mary) gave (dative him) (dobj (poss her) key) .",
        "(nsubj Mary) gave (iobj him) (obj (nmod:poss her) key) .",
    ),
    "prepositions": (
        "(nsubj The lid (prep of (pobj the box))) fell (prep on (pobj it)) .",
        "(nsubj The lid (nmod (case of) the box)) fell (obl (case on) it) .",
    ),
    "a passive": (
        "(nsubjpass Mary) (auxpass was) seen/VBN (agent by (pobj her)) .",
        "(nsubj:pass Mary) (aux:pass was) seen/VBN (obl:agent (case by) her) .",
    ),
    "a possessor": (
        "(nsubj (poss Mary 's) aunt) saw (dobj her) .",
        "(nsubj (nmod:poss Mary 's) aunt) saw (obj her) .",
    ),
    "a name": (
        "(nsubj (compound Mrs.) (compound Ada) Byron) hurt (dobj herself) .",
        "(nsubj Mrs. (flat Ada) (flat Byron)) hurt (obj herself) .",
    ),
    "a coordination": (
        "(nsubj Mary (cc and) (conj Peter)) lost (dobj (poss their) keys/NNS) .",
        "(nsubj Mary (conj (cc and) Peter)) lost (obj (nmod:poss their) keys/NNS) .",
    ),
    "a coordination after a preposition": (
        "(nsubj She) ran (prep with (pobj Mary (cc and) (conj Peter))) .",
        "(nsubj She) ran (obl (case with) Mary (conj (cc and) Peter)) .",
    ),
    "two prepositions": (
        "(nsubj She) ran (prep to (pobj Mary) (cc and) (conj from/IN (pobj Peter))) .",
        "(nsubj She) ran (obl (case to) Mary (conj (cc and) (case from) Peter)) .",
    ),
    "a noun as predicate": (
        "(nsubj Mary) is/VBZ (attr (poss her) nurse) .",
        "(nsubj Mary) (cop is/VBZ) (nmod:poss her) nurse/NN .",
    ),
    "a preposition as predicate": (
        "(nsubj The key) is/VBZ (prep in (pobj (poss its) box)) .",
        "(nsubj The key) (cop is/VBZ) (case in) (nmod:poss its) box/NN .",
    ),
    "a relative clause": (
        "(nsubj A girl (relcl (nsubj who/WP) saw (dobj her))) left .",
        "(nsubj A girl (acl:relcl (nsubj who/WP) saw (obj her))) left .",
    ),
    "an existential": (
        "(expl There) is/VBZ (attr a key) .",
        "(expl There) is/VBZ (nsubj a key) .",
    ),
    "an apposition to a name": (
        "(nsubj (compound Ada) Byron , (appos the nurse) ,) saw (dobj her) .",
        "(nsubj Ada (flat Byron) , (appos the nurse) ,) saw (obj her) .",
    ),
}


def get_columns(record):
    return {name: column.tolist() for name, column in asdict(record).items()}


@pytest.mark.parametrize(("spacy_labels", "universal"), SENTENCES.values(), ids=SENTENCES)
def test_both_schemes_give_one_table(spacy_labels, universal):
    expected, actual = build_table(spacy_labels), build_table(universal)
    for part in ("mentions", "agreement", "pairs"):
        assert get_columns(getattr(actual, part)) == get_columns(getattr(expected, part))


@pytest.mark.parametrize(
    "sentence",
    [
        "(expl It/PRP) (cop is/VBZ) easy/JJ (csubj (mark to) open/VB (obj the box)) .",
        "(nsubj It) (cop is/VBZ) likely/JJ (ccomp (mark that) (nsubj Mary) left) .",
        "(nsubj It) (cop was) dark/JJ .",
    ],
)
def test_pleonastic_it_in_universal_dependencies(sentence):
    discourse = build_table(sentence)
    assert discourse.pleonastic[discourse.pronouns].tolist() == [True]

"""Appositions and predicates, which say what another mention is."""

import numpy as np

from ...arrays import Ints
from ...codes import WordSet, build_lookup_mask
from ..labels import Dep
from ..mentions import Function
from ..table import Discourse

IS_ATTRIBUTE = build_lookup_mask(Function.PREDICATE, Function.APPOSITION, Function.MODIFIER)
_COPULAS = WordSet("be become remain")


def find_attribute_owners(discourse: Discourse) -> Ints:
    """Return the row of the mention that each apposition or predicate describes, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    governor, dep = mentions.governor, tokens.dep[mentions.head]
    is_predicate = (dep == Dep.ATTR) & _COPULAS.has(tokens.lemma[governor])
    is_predicate &= ~mentions.is_existential & (tokens.get_child(Dep.NEG)[governor] < 0)
    owners = np.where(is_predicate, discourse.subject, -1)
    is_apposition = (mentions.function == Function.APPOSITION) & (dep == Dep.APPOS)
    return np.where(is_apposition, mentions.map_heads_to_mentions(tokens)[governor], owners)

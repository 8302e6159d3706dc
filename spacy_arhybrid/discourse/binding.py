"""Binding constraints: what syntax alone says about a pronoun and a phrase near it."""

import numpy as np

from ..arrays import Bools, Ints, find_roots
from ..codes import build_lookup_mask
from .labels import Dep
from .mentions import Function, Kind, ParsedMentions
from .tokens import Tokens
from .trees import contains_token
from .words import LOCATIVE_PREPOSITIONS

_IS_ARGUMENT = build_lookup_mask(
    Function.SUBJECT, Function.OBJECT, Function.INDIRECT, Function.OBLIQUE, Function.PREDICATE
)
_SHARES_SUBJECT = build_lookup_mask(
    Dep.XCOMP, Dep.CONJ, Dep.ADVCL, Dep.PCOMP, Dep.ACL, Dep.RELCL, Dep.ACOMP
)


def find_subjects(tokens: Tokens, mentions: ParsedMentions) -> Ints:
    """Return the mention row of each mention's clause subject, stated or understood, or -1."""
    rows, parent, dep = tokens.rows, tokens.head, tokens.dep
    stated, at_head = tokens.subject, mentions.map_heads_to_mentions(tokens)
    subject = at_head[stated]
    # In "she found herself unable to go", the reflexive needs the subject of the clause above.
    is_raised = (subject >= 0) & np.append(mentions.is_reflexive, False)[subject]
    # "The man who left", "the man standing there", "asked the man to leave".
    modifies = ((dep == Dep.RELCL) | (dep == Dep.ACL)) & (subject < 0)
    subject = np.where(modifies, at_head[parent], subject)
    is_controlled = (dep == Dep.XCOMP) & (stated < 0)
    subject = np.where(is_controlled, at_head[tokens.get_child(Dep.DOBJ)[parent]], subject)
    inherits = _SHARES_SUBJECT[dep] & (subject < 0) & (stated < 0) | is_raised
    return subject[find_roots(np.where(inherits, tokens.clause[parent], rows))[mentions.clause]]


def apply_binding_constraints(
    tokens: Tokens, mentions: ParsedMentions, subject: Ints, pronoun: Ints, candidate: Ints
) -> tuple[Bools, Bools]:
    """Return whether each `candidate` is a coargument of its `pronoun`, and is disjoint from it.

    Both are mention rows of one sentence.
    """
    function, clause = mentions.function, mentions.clause
    is_argument = _IS_ARGUMENT[function] & (mentions.governor == clause)
    pronoun_head, position = mentions.head[pronoun], mentions.head[candidate]
    same_clause = clause[pronoun] == clause[candidate]
    is_subject = subject[pronoun] == candidate
    is_local = is_subject | same_clause & is_argument[candidate]

    preposition = mentions.preposition[pronoun]
    is_locative = (preposition >= 0) & LOCATIVE_PREPOSITIONS.has(tokens.lower[preposition])
    is_coargument = is_local & is_argument[pronoun] & ~is_locative
    # "His mother" is not him, nor is "a picture of it"; "a man who loves his dog" is free.
    contains = contains_token(mentions.first, mentions.last, candidate, pronoun_head)
    is_possessive = mentions.is_possessive[pronoun]
    is_within = (mentions.governor[pronoun] == position) | same_clause & ~is_possessive
    # Nor is "the pupil that he taught": the pupil is an argument of that verb as well.
    is_relative = (tokens.dep[clause[pronoun]] == Dep.RELCL) & is_argument[pronoun] & ~is_locative
    is_within |= is_relative & (tokens.head[clause[pronoun]] == position)
    is_within |= mentions.kind[candidate] == Kind.COORDINATION
    commands = is_argument[pronoun] & (pronoun_head < position) & (preposition < 0)
    commands &= position <= tokens.subtrees.last[clause[pronoun]]

    # An emphatic reflexive follows its antecedent: "the king himself".
    is_emphasised = mentions.governor[pronoun] == position
    has_binder = (subject[pronoun] >= 0) & is_argument[pronoun]
    reflexive_is_free = has_binder & ~is_local & ~is_emphasised
    plain_is_bound = is_coargument | contains & is_within | commands
    return is_local, np.where(mentions.is_reflexive[pronoun], reflexive_is_free, plain_is_bound)

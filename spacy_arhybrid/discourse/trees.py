"""Rewrites Universal Dependencies into spaCy's English scheme, and measures subtrees.

Each rewrite is triggered by a label that only UD uses in that way, so no Doc declares its scheme.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, build_mask
from ..codes import build_lookup_mask
from .labels import IS_NOUN, Dep, Tag

# The dependents that move from a predicate to its copula.
_OF_THE_CLAUSE = build_lookup_mask(
    *(Dep.NSUBJ, Dep.NSUBJPASS, Dep.CSUBJ, Dep.EXPL, Dep.AUX, Dep.MARK, Dep.ADVCL, Dep.CCOMP),
    *(Dep.PARATAXIS, Dep.INTJ, Dep.PUNCT, Dep.OBL),
)


def convert_to_spacy_scheme(head: Ints, dep: Ints, tag: Ints, is_possessive_mark: Bools) -> None:
    """Rewrite `head` and `dep` in place, so that copulas and prepositions head their phrases."""
    rows = np.arange(len(head))
    flat = (dep == Dep.FLAT).nonzero()[0]
    if len(flat):
        _promote_children(head, dep, flat, np.ones(len(head), dtype=bool), Dep.COMPOUND)
        dep[dep == Dep.FLAT] = Dep.COMPOUND

    # UD attaches "and" to the conjunct after it.
    early = ((dep == Dep.CC) & (head > rows) & (dep[head] == Dep.CONJ)).nonzero()[0]
    head[early] = head[head[early]]

    # In UD, what "there is" introduces is the subject.
    has_there = build_mask(len(head), head[(dep == Dep.EXPL) & (tag == Tag.EX)])
    dep[(dep == Dep.NSUBJ) & has_there[head]] = Dep.ATTR

    copulas = (dep == Dep.COP).nonzero()[0]
    if len(copulas):
        predicates = head[copulas]
        is_clause = build_mask(len(head), head[_OF_THE_CLAUSE[dep] & (dep != Dep.PUNCT)])
        joined = (dep == Dep.CONJ) & (is_clause | (tag >= Tag.VB))
        before_copula = np.zeros(len(head), dtype=np.intp)
        before_copula[predicates] = copulas
        moves = _OF_THE_CLAUSE[dep] | joined | (rows < before_copula[head])
        _promote_children(head, dep, copulas, moves, Dep.ATTR)
        dep[predicates[~IS_NOUN[tag[predicates]] & (tag[predicates] != Tag.PRP)]] = Dep.ACOMP

    prepositions = ((dep == Dep.CASE) & (head > rows) & ~is_possessive_mark).nonzero()[0]
    if len(prepositions):
        has_preposition = build_mask(len(head), head[prepositions])
        _promote_children(head, dep, prepositions, (dep == Dep.CONJ) & has_preposition, Dep.POBJ)
        dep[prepositions[dep[prepositions] != Dep.CONJ]] = Dep.PREP
    dep[dep == Dep.OBL] = Dep.NPADVMOD


def _promote_children(head: Ints, dep: Ints, children: Ints, moves: Bools, demoted_as: int) -> None:
    """Swap each of `children` with its parent, and reattach the siblings that `moves` marks."""
    rows = np.arange(len(head))
    replacement = rows.copy()
    replacement[head[children]] = children
    parents = (replacement != rows).nonzero()[0]
    promoted = replacement[parents]
    was_root = head[parents] == parents
    head[:] = np.where(moves, replacement[head], head)
    head[promoted] = np.where(was_root, promoted, head[parents])
    dep[promoted] = dep[parents]
    head[parents] = promoted
    dep[parents] = demoted_as


class Subtrees(NamedTuple):
    first: Ints
    last: Ints
    depth: Ints


def contains_token(first: Ints, last: Ints, spans: Ints, token: Ints) -> Bools:
    """Return whether each `token` row is in the span from `first[spans]` to `last[spans]`."""
    return (first[spans] <= token) & (token <= last[spans])


def measure_subtrees(head: Ints, counts: Bools) -> Subtrees:
    """Return each subtree's first and last token that `counts` marks, and each token's depth.

    A subtree without such a token has its first after its last.
    """
    rows = np.arange(len(head))
    first, last = np.where(counts, rows, len(head)), np.where(counts, rows, -1)
    depth = (head != rows).astype(np.intp)
    ancestor = head
    for _ in range(len(head).bit_length()):
        np.minimum.at(first, ancestor, first.copy())
        np.maximum.at(last, ancestor, last.copy())
        ancestor_depth = depth[ancestor]
        if not ancestor_depth.any():
            break
        depth += ancestor_depth
        ancestor = ancestor[ancestor]
    return Subtrees(first, last, depth)

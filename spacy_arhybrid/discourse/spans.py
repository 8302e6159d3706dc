"""The extent of each noun phrase."""

import numpy as np

from ..arrays import Bools, Ints, build_mask
from ..codes import WordSet, build_lookup_mask
from .labels import IS_SUBJECT, Dep, Tag
from .tokens import Tokens

# Dependents that a parser attaches to a noun, most of all in fragments, but that are no part of it.
_OUTSIDE = IS_SUBJECT | build_lookup_mask(
    *(Dep.ROOT, Dep.INTJ, Dep.PARATAXIS, Dep.MARK, Dep.AUX, Dep.ADVCL, Dep.CSUBJ, Dep.CCOMP),
    *(Dep.CC, Dep.CONJ, Dep.OTHER, Dep.NEG, Dep.PUNCT),
)
_OUTSIDE_IF_BEFORE = build_lookup_mask(Dep.PREP, Dep.NPADVMOD, Dep.ADVMOD)
_OPENING = WordSet("( [")
_CLOSING = WordSet(") ]")
_QUOTES = WordSet('" “ ”')


def find_phrase_spans(
    tokens: Tokens, head: Ints, is_coordination: Bools, is_bare: Bools
) -> tuple[Ints, Ints]:
    """Return each mention's first and last token row, with appositions, clauses and 's."""
    rows, parent, dep = tokens.rows, tokens.head, tokens.dep
    subtree_first, subtree_last, _ = tokens.subtrees
    is_part = ~_OUTSIDE[dep] & ~(_OUTSIDE_IF_BEFORE[dep] & (rows < parent))
    is_coordinated = ((dep == Dep.CC) | (dep == Dep.CONJ)) & (rows > parent)
    first_coordinated = np.full(len(tokens), len(tokens))
    np.minimum.at(first_coordinated, parent[is_coordinated], rows[is_coordinated])

    first, last, whole_last = rows.copy(), rows.copy(), rows.copy()
    parts = (is_part & (rows < first_coordinated[parent])).nonzero()[0]
    np.minimum.at(first, parent[parts], subtree_first[parts])
    np.maximum.at(last, parent[parts], subtree_last[parts])
    parts = (is_part | (dep == Dep.CONJ)).nonzero()[0]
    np.maximum.at(whole_last, parent[parts], subtree_last[parts])

    first = np.where(is_bare, head, first[head])
    last = np.where(is_bare, head, np.where(is_coordination, whole_last[head], last[head]))
    return _balance_delimiters(tokens, first, last)


def _balance_delimiters(tokens: Tokens, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Extend `first` and `last` over the bracket or quotation mark that pairs with one inside."""
    mark_rows = (tokens.tag == Tag.PUNCT).nonzero()[0]
    if not len(mark_rows):
        return first, last
    lower = tokens.lower[mark_rows]
    opening, closing, quote = (
        build_mask(len(tokens), mark_rows[marks.has(lower)])
        for marks in (_OPENING, _CLOSING, _QUOTES)
    )
    brackets, quotes = opening.cumsum() - closing.cumsum(), quote.cumsum()
    after, before = tokens.get_neighbors(last, 1), tokens.get_neighbors(first, -1)
    odd_quotes = (quotes[last] - quotes[first]) % 2 == 1
    closes = (brackets[last] > brackets[first]) & closing[after] | odd_quotes & quote[after]
    opens = odd_quotes & ~quote[after] & quote[before]
    return np.where(opens, before, first), np.where(closes, after, last)

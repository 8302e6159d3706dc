"""The order in which Hobbs's (1978) search of the parse trees meets a pronoun's candidates.

Hobbs walks phrase-structure trees. Here an NP is the subtree of a mention's head, an S is the
subtree of a predicate, and the walk becomes a sort key.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Ints, build_mask, find_roots
from ..labels import Dep
from ..table import Discourse
from ..tokens import Tokens
from ..trees import contains_token

# Far above the depth of real sentences. It keeps the work linear on a degenerate parse.
_MAX_CLIMBS = 32


class Step:
    """The steps that propose candidates, numbered as in the paper."""

    NEVER, FIRST_NODE, EARLIER_SENTENCE, NODE_ITSELF, LEFT, RIGHT = 0, 3, 4, 6, 7, 8


class SearchKeys(NamedTuple):
    """Columns over some pairs."""

    step: Ints
    # How many NP and S nodes the search climbs past its first.
    climbs: Ints
    # The candidate's depth, for the breadth-first order.
    depth: Ints


def compute_search_order(discourse: Discourse, rows: Ints) -> SearchKeys:
    """Return the sort keys of the candidates at the pair indices `rows`."""
    tokens, mentions, pairs = discourse.tokens, discourse.mentions, discourse.pairs
    is_phrase = build_mask(len(tokens), mentions.head)
    is_node = is_phrase | tokens.heads_clause
    ancestor = find_roots(np.where(is_node, tokens.rows, tokens.head))[tokens.head]
    candidate = mentions.head[pairs.candidate[rows]]

    near = (pairs.sentences[rows] == 0).nonzero()[0]
    pronoun, target = mentions.head[pairs.pronoun[rows[near]]], candidate[near]
    node, near_climbs = _find_common_ancestors(tokens, ancestor, pronoun, target)
    is_branch = ancestor[target] == node
    on_left = np.where(near_climbs > 0, Step.LEFT, np.where(is_branch, Step.NEVER, Step.FIRST_NODE))
    on_right = Step.RIGHT * (is_branch & (near_climbs > 0) & ~is_phrase[node])
    near_step = np.where(pairs.is_cataphoric[rows[near]], on_right, on_left)
    # Only a clause attaches beside a noun's N-bar: "a man who loves his dog", not "his picture".
    is_node_itself = node == target
    through_clause = tokens.clause[tokens.head[pronoun]] != tokens.clause[tokens.head[target]]
    near_step[is_node_itself] = Step.NODE_ITSELF * through_clause[is_node_itself]

    step = np.full(len(rows), Step.EARLIER_SENTENCE)
    climbs = np.zeros(len(rows), dtype=np.intp)
    step[near], climbs[near] = near_step, near_climbs
    return SearchKeys(step, climbs, _compute_phrase_depths(tokens, is_phrase)[candidate])


def _find_common_ancestors(
    tokens: Tokens, ancestor: Ints, start: Ints, target: Ints
) -> tuple[Ints, Ints]:
    """Return the lowest node above each `start` that holds `target`, and the nodes passed."""
    first, last, _ = tokens.subtrees
    node, climbs = ancestor[start], np.zeros(len(start), dtype=np.intp)
    for _ in range(_MAX_CLIMBS):
        continues = ~contains_token(first, last, node, target) & (ancestor[node] != node)
        if not continues.any():
            break
        node = np.where(continues, ancestor[node], node)
        climbs += continues
    return node, climbs


def _compute_phrase_depths(tokens: Tokens, is_phrase: Bools) -> Ints:
    """Return each token's depth in a phrase-structure tree, where a VP holds the complements."""
    ancestor = tokens.head
    in_verb_phrase = tokens.heads_clause[ancestor] & ~is_phrase[ancestor] & (tokens.rows > ancestor)
    depth = (ancestor != tokens.rows) * (1 + (in_verb_phrase & (tokens.dep != Dep.CONJ)))
    for _ in range(len(ancestor).bit_length()):
        ancestor_depth = depth[ancestor]
        if not ancestor_depth.any():
            break
        depth, ancestor = depth + ancestor_depth, ancestor[ancestor]
    return depth

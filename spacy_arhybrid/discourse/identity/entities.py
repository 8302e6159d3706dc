"""Clusters by surface form: repeated names and nouns, and appositions."""

import numpy as np

from ...arrays import Ints, combine_keys, find_previous_rows, find_roots
from ...codes import WordSet, build_lookup_mask
from ..labels import Dep
from ..mentions import Function, Kind
from ..table import Discourse

DETERMINERS = WordSet("the this that these those a an some any no each every all another both such")
_LISTED = len(DETERMINERS.words)
# The determiner codes that follow those of `DETERMINERS`.
_POSSESSOR, _NUMERAL, _UNLISTED = range(_LISTED + 1, _LISTED + 4)


class Definiteness:
    BARE, THE, DEMONSTRATIVE, INDEFINITE, QUANTIFIED, POSSESSED, COUNTED = range(7)


_DEFINITENESS = np.array(
    [
        *(Definiteness.BARE, Definiteness.THE),
        *[Definiteness.DEMONSTRATIVE] * 4,
        *[Definiteness.INDEFINITE] * 2,
        *[Definiteness.QUANTIFIED] * (_LISTED - 7),
        *(Definiteness.POSSESSED, Definiteness.COUNTED, Definiteness.QUANTIFIED),
    ]
)
IS_DEFINITE = build_lookup_mask(Definiteness.THE, Definiteness.DEMONSTRATIVE)


def encode_determiners(discourse: Discourse) -> Ints:
    """Return each mention's code in `DETERMINERS`, or `_POSSESSOR`, `_NUMERAL` or `_UNLISTED`."""
    tokens, head = discourse.tokens, discourse.mentions.head
    word = tokens.get_child(Dep.DET)[head]
    listed = DETERMINERS(tokens.lower[word])
    code = np.where(word >= 0, np.where(listed > 0, listed, _UNLISTED), 0)
    code[(code == 0) & (tokens.get_child(Dep.NUMMOD)[head] >= 0)] = _NUMERAL
    code[tokens.get_child(Dep.POSS)[head] >= 0] = _POSSESSOR
    return code


def classify_definiteness(discourse: Discourse) -> Ints:
    """Return each mention's `Definiteness`."""
    return _DEFINITENESS[discourse.derive(encode_determiners)]


def find_head_matches(discourse: Discourse) -> Ints:
    """Return the row of each mention's latest predecessor with the same head word, or -1."""
    mentions = discourse.mentions
    is_coordination = mentions.kind == Kind.COORDINATION
    return find_previous_rows(
        combine_keys(discourse.tokens.lower[mentions.head], mentions.doc, is_coordination)
    )


def cluster_by_surface_form(discourse: Discourse) -> Ints:
    """Return the first mention row of each mention's cluster. A pronoun is a singleton."""
    tokens, mentions = discourse.tokens, discourse.mentions
    earlier = discourse.derive(find_head_matches)
    is_repeat = (mentions.kind == Kind.NOUN) & (earlier >= 0)
    is_repeat &= IS_DEFINITE[discourse.derive(classify_definiteness)]
    parent = np.where(is_repeat, earlier, discourse.names.entity)

    # Of two phrases in apposition, the one that is not a known name joins the other.
    second = (mentions.function == Function.APPOSITION).nonzero()[0]
    first = mentions.map_heads_to_mentions(tokens)[mentions.governor[second]]
    is_pair = (first >= 0) & (first < second) & mentions.is_nominal[first]
    is_pair &= mentions.is_nominal[second] & (tokens.dep[mentions.head[second]] == Dep.APPOS)
    first, second = first[is_pair], second[is_pair]
    is_new = parent[second] == second
    joins = ~is_new & (mentions.kind[first] != Kind.NAME) & (parent[second] < first)
    parent[first[joins]] = parent[second[joins]]
    is_new &= (mentions.kind[first] != Kind.NAME) | (mentions.kind[second] != Kind.NAME)
    parent[second[is_new]] = first[is_new]
    return find_roots(parent)

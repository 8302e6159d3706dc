"""Modifiers that tell two phrases apart, as in "the red door" and "the green door"."""

import numpy as np

from ...arrays import Bools, Ints
from ...codes import WordSet
from ..labels import Dep
from ..mentions import Kind
from ..table import Discourse
from .entities import DETERMINERS, encode_determiners

# Within a group, one entity takes at most one word. "Old" and "new" are not here, as things age.
_GROUPS = (
    "red green blue yellow black white brown grey pink purple",
    "first second third fourth fifth",
    "northern southern eastern western",
    "left right",
    "upper lower",
    "inner outer",
    "front back rear",
    "elder younger",
    "former latter",
)
_MODIFIERS = WordSet(" ".join(_GROUPS))
# The words' bits follow their codes, from 1.
_GROUP_MASKS = [
    sum(2 << _MODIFIERS.words.index(word) for word in group.split()) for group in _GROUPS
]
_ANOTHER = 1 + DETERMINERS.words.index("another")


def encode_contrasts(discourse: Discourse) -> Ints:
    """Return, for each common noun, one bit for each of its contrasting modifiers."""
    tokens, mentions = discourse.tokens, discourse.mentions
    words = ((tokens.dep == Dep.AMOD) | (tokens.dep == Dep.COMPOUND)).nonzero()[0]
    codes = _MODIFIERS(tokens.lower[words]).astype(np.int64)
    bits = np.zeros(len(tokens), dtype=np.int64)
    np.bitwise_or.at(bits, tokens.head[words], (codes > 0) << codes)
    # Taggers take some of these phrases for names, which their lower case disproves.
    is_common = (mentions.kind == Kind.NOUN) | ~tokens.has_capital[mentions.head]
    return bits[mentions.head] * (is_common & (mentions.kind != Kind.COORDINATION))


def are_contrasting(first: int, second: int) -> bool:
    """Whether two values of `encode_contrasts` have only different words of some group."""
    return any(
        first & mask and second & mask and not first & second & mask for mask in _GROUP_MASKS
    )


def mark_new_entities(discourse: Discourse) -> Bools:
    """Mark each phrase such as "another door", which no earlier phrase can name."""
    is_new: Bools = discourse.derive(encode_determiners) == _ANOTHER
    return is_new

"""The table's mentions in the form that annotations have, which knows no parse."""

import numpy as np

from ..annotation import MentionKind, Mentions
from ..arrays import Ints, scatter
from ..codes import build_lookup_table
from .labels import IS_VERB, Dep
from .mentions import Function, Kind, ParsedMentions
from .names import Names
from .tokens import Tokens

_MENTION_KINDS = build_lookup_table(
    {
        Kind.PRONOUN: MentionKind.THIRD_PERSON,
        Kind.PARTICIPANT: MentionKind.PARTICIPANT,
        Kind.NAME: MentionKind.NAME,
    },
    MentionKind.NOUN,
)
# A name rank is the sum of these, so that "Ann Lee" > "Ann Lee's" > "Ann" > "the nurse".
_KIND_RANKS = build_lookup_table(
    {Kind.DEMONSTRATIVE: 4, Kind.OTHER: 8, Kind.NOUN: 12, Kind.COORDINATION: 12, Kind.NAME: 16}, 0
)
_FULL_NAME_RANK = 2
_FUNCTION_RANKS = build_lookup_table({Function.POSSESSOR: 0, Function.MODIFIER: 0}, 1)


def find_head_words(tokens: Tokens, mentions: ParsedMentions) -> Ints:
    """Return each mention's head or, for a coordination, its last conjunction."""
    is_coordination = mentions.kind == Kind.COORDINATION
    if not is_coordination.any():
        return mentions.head
    conjunctions = (tokens.dep == Dep.CC).nonzero()[0]
    by_leader = scatter(len(tokens), tokens.first_conjunct[tokens.head[conjunctions]], conjunctions)
    return np.where(is_coordination, by_leader[mentions.head], mentions.head)


def export_mentions(
    tokens: Tokens, mentions: ParsedMentions, names: Names, head_words: Ints
) -> Mentions:
    is_full_name = (mentions.kind == Kind.NAME) & (names.given != mentions.head)
    ranks = _KIND_RANKS[mentions.kind] + _FUNCTION_RANKS[mentions.function]
    is_clause = IS_VERB[tokens.tag[head_words]] & (mentions.function == Function.OTHER)
    is_clause &= mentions.kind == Kind.OTHER
    return Mentions(
        doc=mentions.doc,
        start=mentions.start,
        end=mentions.end,
        head_start=tokens.start[head_words],
        head_end=tokens.end[head_words],
        kind=np.where(is_clause, MentionKind.CLAUSE.value, _MENTION_KINDS[mentions.kind]),
        name_rank=ranks + _FULL_NAME_RANK * is_full_name,
    )

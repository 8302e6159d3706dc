"""Finds the mentions that use an alias."""

from typing import NamedTuple

import numpy as np

from ...codes import WordSet, build_lookup_mask
from ..labels import Dep
from ..mentions import Function, Kind
from ..table import Discourse
from ..topics import find_field_values, mark_personal_names
from .definitions import find_aliases
from .targets import get_token_texts

_IS_PREMODIFIER = build_lookup_mask(Dep.COMPOUND, Dep.AMOD)
_DEFINITE_ARTICLE = WordSet("the")


class AliasUse(NamedTuple):
    mention: int
    target: int
    reason: str


def find_alias_uses(discourse: Discourse) -> list[AliasUse]:
    """Return the mentions that use an alias. Of several definitions, the latest one holds."""
    uses = {use.mention: use for use in (*_find_role_uses(discourse), *_find_name_uses(discourse))}
    return sorted(uses.values())


def _find_role_uses(discourse: Discourse) -> list[AliasUse]:
    """Return the uses of "the patient" after a field such as "Patient: Lena Okafor"."""
    tokens, mentions = discourse.tokens, discourse.mentions
    if not (tokens.turns.dialogues and len(mentions) and tokens.is_field.any()):
        return []
    label, value = tokens.turns.field_ranges[1] - 1, find_field_values(discourse)
    is_role = tokens.lexicon.person[tokens.word[label]] >= 3
    is_named = (value >= 0) & discourse.derive(mark_personal_names)[value]
    # A later record without a name also ends the definition.
    targets = np.where(is_named, value, -1)[is_role].tolist()
    definitions = list(zip(label[is_role].tolist(), targets, strict=True))[::-1]
    head, first = mentions.head, mentions.first
    is_used = _DEFINITE_ARTICLE.has(tokens.lower[first]) & (first == head - 1)
    is_used |= (first == head) & (mentions.function == Function.SUBJECT)
    is_used &= np.isin(tokens.lower[head], tokens.lower[label[is_role]]) & ~tokens.is_field[head]
    # "The patient in bed 4" may be another one.
    is_possessor = mentions.function == Function.POSSESSOR
    is_used &= (mentions.kind <= Kind.NAME) & (mentions.last - head <= is_possessor)
    current, uses = {}, []
    for row in is_used.nonzero()[0].tolist():
        while definitions and definitions[-1][0] < head[row]:
            word, target = definitions.pop()
            current[tokens.doc[word], tokens.lower[word]] = target
        target = current.get((mentions.doc[row], tokens.lower[head[row]]), -1)
        if 0 <= target < row:
            uses.append(AliasUse(row, target, "the role that a field gives the name"))
    return uses


def _find_name_uses(discourse: Discourse) -> list[AliasUse]:
    tokens, mentions = discourse.tokens, discourse.mentions
    definitions = find_aliases(discourse)[::-1]
    if not definitions:
        return []

    # By Doc and words. Before any definition of an alias, its first one holds.
    keys = [
        (int(tokens.doc[a.start]), *tokens.lower[a.start : a.end].tolist()) for a in definitions
    ]
    current = dict(zip(keys, definitions, strict=True))
    lengths = sorted({len(key) - 1 for key in keys}, reverse=True)
    alias_words = np.array([word for key in keys for word in key[1:]], np.uint64)
    is_used = np.isin(tokens.lower[mentions.head], alias_words) & tokens.has_capital[mentions.head]
    is_used &= mentions.is_nominal & (mentions.kind != Kind.COORDINATION)
    uses, matched_end = [], 0
    for row in is_used.nonzero()[0].tolist():
        head, doc = int(mentions.head[row]), int(mentions.doc[row])
        while definitions and definitions[-1].start <= head:
            current[keys.pop()] = definitions.pop()
        start = _find_name_start(discourse, row)
        if start < matched_end:
            continue
        for end in (start + length for length in lengths if start + length > head):
            alias = current.get((doc, *tokens.lower[start:end].tolist()))
            if alias and not _continues_name(discourse, end, head):
                matched_end = end
                if alias.target != row:
                    uses.append(AliasUse(row, alias.target, alias.reason))
                break
    return uses


def _find_name_start(discourse: Discourse, row: int) -> int:
    """Return the token row of the first capitalized modifier of a mention, or of its head."""
    tokens, start = discourse.tokens, int(discourse.names.first[row])
    while start > discourse.mentions.first[row] and _IS_PREMODIFIER[tokens.dep[start - 1]]:
        if not tokens.has_capital[start - 1]:
            break
        start -= 1
    return start


def _continues_name(discourse: Discourse, row: int, head: int) -> bool:
    """Whether the token row `row` continues the name of `head`: "Bank *of* England"."""
    tokens = discourse.tokens
    if row + 1 >= len(tokens) or tokens.head[row] != head:
        return False
    return get_token_texts(discourse, row, row + 1) == ["of"] and bool(tokens.has_capital[row + 1])

"""Which of a system's mentions stand for which gold mentions, as in the CorefUD scorer."""

from bisect import bisect_left
from collections.abc import Iterator
from enum import StrEnum

from ..corpora import Document, Offsets
from ..corpora.chains import expand_to_tokens
from ..corpora.trees import choose_system_heads, find_tree_heads
from ..corpora.words import (
    find_mention_tokens,
    find_token_range,
    find_token_span,
    tokenize_document,
)
from .assignment import solve_assignment_in_order


class Matching(StrEnum):
    # The same words.
    EXACT = "exact"
    # The same head word.
    HEAD = "head"
    # Within the gold mention, and including its head.
    PARTIAL = "partial"


def select_chains(document: Document, singletons: bool) -> list[list[Offsets]]:
    """Return the chains, and those of one mention only if `singletons` is true."""
    return [chain for chain in document.clusters if singletons or len(chain) > 1]


def _select_mentions(document: Document, singletons: bool) -> list[Offsets]:
    return [mention for chain in select_chains(document, singletons) for mention in chain]


def needs_trees(
    gold: Document, system: Document, matching: Matching | str, singletons: bool = True
) -> bool:
    """Return whether `gold` must be parsed, since the files lack heads that `matching` needs."""
    if Matching(matching) is Matching.EXACT or gold.syntax is not None:
        return False
    sides = (gold, system) if Matching(matching) is Matching.HEAD else (gold,)
    return any(_select_mentions(side, singletons) - side.heads.keys() for side in sides)


def expand_to_gold_tokens(gold: Document, system: Document) -> Document:
    """Return `system` on whole tokens of `gold`, if it has any, as a CoNLL file would hold it."""
    if gold.tokens is None:
        return system
    return expand_to_tokens(system, tokenize_document(gold).tokens or [])


def match_mentions(
    gold: Document,
    system: Document,
    matching: Matching | str = Matching.EXACT,
    singletons: bool = True,
) -> dict[Offsets, Offsets]:
    """Return a one-to-one mapping from system mentions to gold mentions.

    Identical mentions pair first. The rest pair so as to cover most of the gold mentions' words.
    """
    expanded = expand_to_gold_tokens(gold, system)
    matched = match_whole_tokens(gold, expanded, matching, singletons)
    if expanded is system:
        return matched
    tokens = tokenize_document(gold).tokens or []
    originals = {find_token_span(tokens, mention): mention for mention in system.mentions}
    originals |= {mention: mention for mention in system.mentions}
    return {originals[response]: key for response, key in matched.items()}


def match_whole_tokens(
    gold: Document, system: Document, matching: Matching | str, singletons: bool
) -> dict[Offsets, Offsets]:
    """Return `match_mentions` for a `system` that `expand_to_gold_tokens` has returned."""
    gold_mentions = set(_select_mentions(gold, singletons))
    system_mentions = _select_mentions(system, singletons)
    matched = {mention: mention for mention in system_mentions if mention in gold_mentions}
    for mention in gold.pieces.keys() | system.pieces.keys():
        if gold.pieces.get(mention) != system.pieces.get(mention):
            matched.pop(mention, None)
    if Matching(matching) is Matching.EXACT:
        return matched
    if needs_trees(gold, system, matching, singletons):
        raise ValueError(
            f"{gold.location} lacks the heads that {Matching(matching).value} matching needs. "
            "Parse it first, with `corpora.with_syntax`."
        )
    key_heads = find_tree_heads(gold, gold_mentions - gold.heads.keys(), gold) | gold.heads
    if Matching(matching) is Matching.HEAD:
        response_heads = choose_system_heads(gold, system, system_mentions)
        matched = {m: m for m in matched if key_heads[m][0] == response_heads[m][0]}
    keys = sorted(gold_mentions.difference(matched))
    responses = sorted(set(system_mentions).difference(matched))
    if not keys or not responses:
        return matched
    tokens = tokenize_document(gold).tokens or []
    if Matching(matching) is Matching.HEAD:
        candidates = _pair_by_head(keys, key_heads, responses, response_heads)
    else:
        candidates = _pair_by_containment(keys, key_heads, responses)
    weights = {}
    for row, column in candidates:
        key_tokens = set(find_mention_tokens(gold, tokens, keys[row]))
        response_tokens = set(find_mention_tokens(system, tokens, responses[column]))
        has_head = not response_tokens.isdisjoint(find_token_range(tokens, key_heads[keys[row]]))
        if has_head and (Matching(matching) is Matching.HEAD or response_tokens <= key_tokens):
            weights[row, column] = len(key_tokens & response_tokens) / len(key_tokens)
    pairs = solve_assignment_in_order(weights, len(keys), len(responses))
    return matched | {responses[column]: keys[row] for row, column in pairs}


def _pair_by_head(
    keys: list[Offsets],
    key_heads: dict[Offsets, Offsets],
    responses: list[Offsets],
    response_heads: dict[Offsets, Offsets],
) -> Iterator[tuple[int, int]]:
    # A head is keyed by its start offset, since the sides may split words differently.
    by_head: dict[int, list[int]] = {}
    for row, key in enumerate(keys):
        by_head.setdefault(key_heads[key][0], []).append(row)
    for column, response in enumerate(responses):
        for row in by_head.get(response_heads[response][0], ()):
            yield row, column


def _pair_by_containment(
    keys: list[Offsets], key_heads: dict[Offsets, Offsets], responses: list[Offsets]
) -> Iterator[tuple[int, int]]:
    for row, key in enumerate(keys):
        first, stop = (bisect_left(responses, (start, 0)) for start in (key[0], key_heads[key][1]))
        for column in range(first, stop):
            if key_heads[key][0] < responses[column][1] <= key[1]:
                yield row, column

"""Heads of mentions, and cycle detection, in a file's dependency trees."""

from collections.abc import Collection, Sequence

import numpy as np

from ..arrays import find_roots
from ..discourse.labels import PUNCTUATION_LABEL
from .document import Document, Offsets
from .words import find_mention_tokens


def find_cyclic_token(heads: Sequence[int]) -> int | None:
    """Return the first token whose heads never lead to a root, if there is one."""
    parent = np.array(heads, dtype=np.intp)
    roots = find_roots(parent)
    cyclic = (parent[roots] != roots).nonzero()[0]
    return int(cyclic[0]) if len(cyclic) else None


def find_tree_heads(
    parsed: Document, mentions: Collection[Offsets], source: Document
) -> dict[Offsets, Offsets]:
    """Return the highest word in the trees of `parsed`, if any, for `mentions` of `source`."""
    if parsed.syntax is None or parsed.tokens is None or not mentions:
        return {}
    tokens, heads, deps = parsed.tokens, parsed.syntax.heads, parsed.syntax.deps
    is_punctuation = [dep == PUNCTUATION_LABEL for dep in deps]
    # Punctuation heads only a mention that has nothing else.
    ranks = list(zip(is_punctuation, _compute_depths(heads), strict=True))
    mention_heads = {}
    for mention in mentions:
        if rows := find_mention_tokens(source, tokens, mention):
            start, end = tokens[min(rows, key=ranks.__getitem__)]
            mention_heads[mention] = max(start, mention[0]), min(end, mention[1])
    return mention_heads


def choose_system_heads(
    gold: Document, system: Document, mentions: Collection[Offsets]
) -> dict[Offsets, Offsets]:
    """Return heads for `mentions` of `system` that are comparable with the gold's.

    Where both files state heads, those count, as in the CorefUD scorer. Otherwise the gold's
    prevail: schemes differ on the head of a name or a coordination, which is no resolver's error.
    """
    from_trees = find_tree_heads(gold, mentions, system)
    has_other_trees = gold.syntax and system.syntax and gold.syntax.heads != system.syntax.heads
    is_comparable = not has_other_trees or gold.tokens == system.tokens
    if is_comparable and _states_heads(system) and _states_heads(gold):
        return from_trees | gold.heads | system.heads
    return from_trees | ({} if has_other_trees else system.heads) | gold.heads


def _states_heads(document: Document) -> bool:
    heads = document.heads
    return document.has_stated_heads or find_tree_heads(document, heads, document) != heads


def _compute_depths(heads: Sequence[int]) -> list[int]:
    ancestors = np.array(heads, dtype=np.intp)
    depths = (ancestors != np.arange(len(ancestors))).astype(np.intp)
    for _ in range(len(ancestors).bit_length()):
        depths, ancestors = depths + depths[ancestors], ancestors[ancestors]
    return depths.tolist()

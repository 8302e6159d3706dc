"""MUC, B³, CEAF, BLANC and LEA, as the CoNLL reference scorer and LEA's authors define them.

All follow from one sparse table, the number of mentions that each key chain shares with each
response chain, so no pair of mentions is ever listed.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import comb
from operator import truediv

from ..corpora import Document
from .assignment import IndexPair, solve_assignment
from .counts import Counts, Tally
from .matching import Matching, expand_to_gold_tokens, match_whole_tokens, select_chains


def count(
    gold: Document,
    system: Document,
    matching: Matching | str = Matching.EXACT,
    singletons: bool = True,
) -> Counts:
    """Return the counts for one document. Both sides' offsets are in the gold's text."""
    system = expand_to_gold_tokens(gold, system)
    matched = match_whole_tokens(gold, system, matching, singletons)
    key, response = (select_chains(side, singletons) for side in (gold, system))
    return count_chains(key, ([matched.get(m, ("unmatched", m)) for m in c] for c in response))


def count_chains(
    key: Iterable[Collection[Hashable]], response: Iterable[Collection[Hashable]]
) -> Counts:
    """Return the counts for chains of any hashable mentions. Equal mentions match."""
    key_chain, key_sizes = _index_chains(key, "key")
    response_chain, response_sizes = _index_chains(response, "response")
    shared = Counter(
        (chain, response_chain[mention])
        for mention, chain in key_chain.items()
        if mention in response_chain
    )
    transposed = {(column, row): size for (row, column), size in shared.items()}
    shared_count = shared.total()
    key_mentions, response_mentions = len(key_chain), len(response_chain)

    def build_tally(correct: Fraction | int, in_key: int, in_response: int) -> Tally:
        return Tally(correct, in_key, correct, in_response)

    def build_mention_tally(recalled: Fraction, correct: Fraction) -> Tally:
        return Tally(recalled, key_mentions, correct, response_mentions)

    # CEAF-e's similarity, as a numerator and a denominator.
    dice = {(k, r): (2 * size, key_sizes[k] + response_sizes[r]) for (k, r), size in shared.items()}
    entity_pairs = solve_assignment({edge: truediv(*fraction) for edge, fraction in dice.items()})
    links, key_links, response_links = map(
        _count_pairs, (shared.values(), key_sizes, response_sizes)
    )
    # Of the pairs of shared mentions, those that neither side puts in one chain.
    linked_count = _count_pairs(_sum_rows(shared)) + _count_pairs(_sum_rows(transposed)) - links
    non_links = comb(shared_count, 2) - linked_count
    return Counts(
        {
            "muc": build_tally(
                shared_count - len(shared),
                key_mentions - len(key_sizes),
                response_mentions - len(response_sizes),
            ),
            "bcub": build_mention_tally(
                _compute_b_cubed(shared, key_sizes), _compute_b_cubed(transposed, response_sizes)
            ),
            "ceafm": build_tally(
                sum(shared[edge] for edge in solve_assignment(shared)),
                key_mentions,
                response_mentions,
            ),
            "ceafe": build_tally(
                _sum_fractions(dice[edge] for edge in entity_pairs),
                len(key_sizes),
                len(response_sizes),
            ),
            "lea": build_mention_tally(
                _compute_lea(shared, key_sizes, response_sizes),
                _compute_lea(transposed, response_sizes, key_sizes),
            ),
            "mentions": build_tally(shared_count, key_mentions, response_mentions),
            "links": build_tally(links, key_links, response_links),
            "non_links": build_tally(
                non_links,
                comb(key_mentions, 2) - key_links,
                comb(response_mentions, 2) - response_links,
            ),
        }
    )


def _index_chains(
    chains: Iterable[Collection[Hashable]], side: str
) -> tuple[dict[Hashable, int], list[int]]:
    """Return each mention's chain, and each chain's size."""
    chain_indices: dict[Hashable, int] = {}
    sizes: list[int] = []
    for chain in filter(len, chains):
        for mention in chain:
            if mention in chain_indices:
                raise ValueError(f"The mention {mention!r} is in the {side}'s chains twice.")
            chain_indices[mention] = len(sizes)
        sizes.append(len(chain))
    return chain_indices, sizes


def _count_pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)


def _sum_rows(shared: Mapping[IndexPair, int]) -> Iterable[int]:
    sums: Counter[int] = Counter()
    for (row, _), size in shared.items():
        sums[row] += size
    return sums.values()


def _sum_fractions(fractions: Iterable[tuple[int, int]]) -> Fraction:
    """Return the exact sum. Numerators are added by denominator first, which is faster."""
    numerators: Counter[int] = Counter()
    for numerator, denominator in fractions:
        numerators[denominator] += numerator
    return sum(map(Fraction, numerators.values(), numerators, strict=True), Fraction())


def _compute_b_cubed(shared: Mapping[IndexPair, int], sizes: Sequence[int]) -> Fraction:
    return _sum_fractions((size * size, sizes[row]) for (row, _), size in shared.items())


def _compute_lea(
    shared: Mapping[IndexPair, int], sizes: Sequence[int], other_sizes: Sequence[int]
) -> Fraction:
    """Return each chain's size, times the share of its links that the other side has.

    A singleton has one link, to itself, which only another singleton shares.
    """
    return _sum_fractions(
        (size * (size - 1), sizes[row] - 1) if sizes[row] > 1 else (other_sizes[column] == 1, 1)
        for (row, column), size in shared.items()
    )

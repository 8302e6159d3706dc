"""Mentions as brackets on words, as in `(3`, `(7)` and `3)`: common to both CoNLL formats."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .document import CorpusError, Document, Offsets
from .limits import MAX_MENTION_DEPTH, build_mention_depth_error
from .words import find_token_range

# GUM puts the entity's type before its number.
TYPED_ID = re.compile(r"([a-z]+)-\d+(?:-|$)")

_BRACKET = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)|\|")


class BracketPair(NamedTuple):
    """A closed pair of brackets: its opening label, its words, and the line where it opens."""

    chain: str
    label: str
    first: int
    last: int
    line: int


class BracketReader:
    """Pairs up one document's brackets. `get_chain_id` finds the chain's name in a label."""

    def __init__(self, file: str, get_chain_id: Callable[[str], str] = str) -> None:
        self._file = file
        self._get_chain_id = get_chain_id
        # Chains keep the order in which they first open.
        self._open: dict[str, list[tuple[str, int, int]]] = {}
        self._closed: list[BracketPair] = []
        self._depth = 0

    def read(self, cell: str, word: int, line: int) -> None:
        position = 0
        while position < len(cell):
            bracket = _BRACKET.match(cell, position)
            if bracket is None:
                raise CorpusError(
                    f"{self._file}:{line}: {cell!r:.60} is not coreference annotation. "
                    "Expected brackets such as (1, 1) or (1)."
                )
            position = bracket.end()
            opening, is_single, closing = bracket.groups()
            if opening:
                self._open.setdefault(self._get_chain_id(opening), []).append((opening, word, line))
                self._depth += 1
                if self._depth > MAX_MENTION_DEPTH:
                    raise build_mention_depth_error(f"{self._file}:{line}")
            if closing or is_single:
                chain = self._get_chain_id(closing or opening)
                if not self._open.get(chain):
                    raise CorpusError(
                        f"{self._file}:{line}: unbalanced bracket: '{closing:.60})' closes a "
                        "mention that was never opened."
                    )
                label, first, opening_line = self._open[chain].pop()
                self._depth -= 1
                self._closed.append(BracketPair(chain, label, first, word, opening_line))

    def finish(self) -> list[BracketPair]:
        """Return every pair, chain by chain."""
        unclosed = [(line, label) for stack in self._open.values() for label, _, line in stack]
        if unclosed:
            line, label = min(unclosed)
            raise CorpusError(
                f"{self._file}:{line}: unbalanced bracket: '({label:.60}' is not closed before the "
                "document ends."
            )
        order = {chain: index for index, chain in enumerate(self._open)}
        return sorted(self._closed, key=lambda pair: (order[pair.chain], pair.first, -pair.last))


def format_bracket_cells(
    document: Document, spans: Iterable[tuple[Offsets, str, str]]
) -> dict[int, list[str]]:
    """Return the brackets of each token that has any, for spans with their chain and opening label.

    They come in CorefUD's order, which reads back the same with or without separators.
    """
    tokens = document.tokens or []
    closing: dict[int, list[str]] = {}
    opening: dict[int, list[str]] = {}
    single: dict[int, list[str]] = {}
    open_spans: dict[str, list[Offsets]] = {}
    for span, chain, label in sorted(spans, key=lambda item: (item[0][0], -item[0][1])):
        rows = find_token_range(tokens, span)
        if len(rows) == 1:
            single.setdefault(rows[0], []).append(f"({label})")
            continue
        stack = open_spans.setdefault(chain, [])
        while stack and stack[-1][1] <= tokens[rows[0]][1]:
            stack.pop()
        if stack and stack[-1][1] < span[1]:
            first, second = document.get_text(stack[-1]), document.get_text(span)
            raise CorpusError(
                f"{document.location}: {first!r} and {second!r} "
                "cross in one chain, which brackets cannot show. Write JSON Lines or .spacy."
            )
        stack.append(span)
        opening.setdefault(rows[0], []).append(f"({label}")
        closing.setdefault(rows[-1], []).insert(0, f"{chain})")
    return {
        row: (
            [*closing.get(row, ()), *opening[row], *single.get(row, ())]
            if row in opening
            else [*single.get(row, ()), *closing.get(row, ())]
        )
        for row in {*closing, *opening, *single}
    }

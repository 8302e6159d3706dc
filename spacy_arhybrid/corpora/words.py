"""Between words and text: join a file's words into a text, and split a text into words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from operator import itemgetter

import spacy
from spacy.language import Language

from ..discourse.grammar.surface import needs_space
from .document import Document, Offsets

# Stands for an omitted word in a file.
PLACEHOLDER_WORD = "_"

_WORD = re.compile(r"\S+")


def join_words(words: Iterable[str]) -> tuple[str, list[Offsets]]:
    """Return the text of `words` with English spacing, and each word's offsets in it."""
    parts: list[str] = []
    tokens: list[Offsets] = []
    end = 0
    for word in words:
        if parts and needs_space(parts[-1], word):
            parts.append(" ")
            end += 1
        parts.append(word)
        tokens.append((end, end := end + len(word)))
    return "".join(parts), tokens


def find_token_range(tokens: Sequence[Offsets], offsets: Offsets) -> range:
    """Return the positions of the tokens that share a character with `offsets`."""
    return range(
        bisect_right(tokens, offsets[0], key=itemgetter(1)),
        bisect_left(tokens, offsets[1], key=itemgetter(0)),
    )


def find_token_span(tokens: Sequence[Offsets], offsets: Offsets) -> Offsets:
    """Return the span of the tokens that share a character with `offsets`, or else `offsets`."""
    indices = find_token_range(tokens, offsets)
    return (tokens[indices[0]][0], tokens[indices[-1]][1]) if indices else offsets


def find_mention_tokens(
    document: Document, tokens: Sequence[Offsets], mention: Offsets
) -> list[int]:
    """Return the indices in `tokens` of `mention`, which `document` may have in pieces."""
    pieces = document.pieces.get(mention, (mention,))
    return [index for piece in pieces for index in find_token_range(tokens, piece)]


def collapse_whitespace(text: str) -> str:
    """Return `text` with each run of white space as one space."""
    return " ".join(text.split())


def get_sentence_ranges(document: Document) -> list[range]:
    """Return each sentence's token indices. Without `sentence_starts`, a turn is a sentence."""
    if not document.tokens:
        return []
    starts = document.sentence_starts or _find_turn_boundaries(document, document.tokens)
    bounds = sorted({0, *starts, len(document.tokens)})
    return [range(start, end) for start, end in pairwise(bounds)]


def _find_turn_boundaries(document: Document, tokens: Sequence[Offsets]) -> set[int]:
    turns = (find_token_range(tokens, turn) for turn in document.speakers)
    return {index for turn in turns for index in (turn.start, turn.stop)}


def tokenize_document(document: Document) -> Document:
    """Return the document with tokens that no mention cuts, as the formats that count words need.

    Existing tokens are kept, and are split at any mention boundary inside them.
    """
    tokenized = document if document.tokens is not None else _with_spacy_tokens(document)
    tokens = tokenized.tokens or []
    pieces = (piece for mention_pieces in tokenized.pieces.values() for piece in mention_pieces)
    boundaries = sorted(set(chain(*tokenized.mentions, *pieces, *_list_split_mentions(tokenized))))
    parts: list[Offsets] = []
    first_part = []
    for start, end in tokens:
        first_part.append(len(parts))
        cuts = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        if not cuts:
            parts.append((start, end))
            continue
        for left, right in pairwise((start, *cuts, end)):
            parts += [word.span() for word in _WORD.finditer(tokenized.text, left, right)]
    if len(parts) == len(tokens):
        return tokenized
    syntax = tokenized.syntax
    if syntax is not None:
        token_indices = [bisect_right(first_part, row) - 1 for row in range(len(parts))]
        # A token's first part inherits its head, and heads the other parts.
        is_first = [first_part[index] == row for row, index in enumerate(token_indices)]
        rows = list(zip(token_indices, is_first, strict=True))
        syntax = syntax._replace(
            lemmas=[syntax.lemmas[index] if first else "" for index, first in rows],
            pos=[syntax.pos[index] for index in token_indices],
            tags=[syntax.tags[index] for index in token_indices],
            morphs=[syntax.morphs[index] if first else "" for index, first in rows],
            heads=[first_part[syntax.heads[index] if first else index] for index, first in rows],
            deps=[syntax.deps[index] if first else "dep" for index, first in rows],
        )
    starts = tokenized.sentence_starts and [
        first_part[start] for start in tokenized.sentence_starts
    ]
    return replace(tokenized, tokens=parts, sentence_starts=starts, syntax=syntax)


def _list_split_mentions(document: Document) -> list[Offsets]:
    return [m for anaphor, parts in document.split_antecedents.items() for m in (anaphor, *parts)]


@cache
def _load_sentencizer() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


def _with_spacy_tokens(document: Document) -> Document:
    nlp, text = _load_sentencizer(), document.text
    words = [token for token in nlp(nlp.tokenizer(text)) if not token.is_space]
    tokens = [(word.idx, word.idx + len(word)) for word in words]
    mention_internal = {
        row for mention in document.mentions for row in find_token_range(tokens, mention)[1:]
    }
    turn_boundaries = _find_turn_boundaries(document, tokens)
    starts = [
        row
        for row, word in enumerate(words)
        if row not in mention_internal
        and (
            row == 0
            or row in turn_boundaries
            or word.is_sent_start
            or (word.nbor(-1).is_space and word.nbor(-1).is_sent_start)
            or text.count("\n", tokens[row - 1][1], word.idx) > 1
        )
    ]
    return replace(document, tokens=tokens, sentence_starts=starts)

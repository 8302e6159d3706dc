"""Aligns by head the mentions that a member found by itself with those of the table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Span

from ..annotation import Annotation, MentionKind, Mentions, decode_links, get_span
from ..arrays import Ints, build_mask, scatter
from ..pronouns import PERSONAL_FORMS
from .mentions import find_mentions
from .table import Discourse

# Larger than any character offset, so that one sort key orders by Doc and then by offset.
_DOC_STRIDE = 2**40


def align_annotations(
    discourse: Discourse, annotations: Sequence[Annotation], trusted: Sequence[Annotation] = ()
) -> tuple[Discourse, list[Annotation]]:
    """Return a table with the mentions of all `annotations`, and each annotation on that table.

    A mention that the parser found too keeps the parser's extent, unless it is in `trusted`.
    """
    foreign = {
        a: _find_heads(discourse, a.mentions)
        for a in annotations
        if a.mentions is not discourse.spans
    }
    if not foreign:
        return discourse, list(annotations)
    aligned = _add_heads(discourse, np.concatenate(list(foreign.values())))
    rows = index_by_head(aligned)
    is_parsed = build_mask(len(rows), discourse.head_words)
    spans = aligned.spans
    start, end = spans.start.copy(), spans.end.copy()
    for annotation, heads in foreign.items():
        is_used = (~is_parsed[heads] | (annotation in trusted)) & ~spans.is_pronoun[rows[heads]]
        start[rows[heads[is_used]]] = annotation.mentions.start[is_used]
        end[rows[heads[is_used]]] = annotation.mentions.end[is_used]
    aligned.spans = replace(spans, start=start, end=end)
    return aligned, [
        decode_links(aligned.spans, [a.links.reindex(rows[foreign.get(a, discourse.head_words)])])
        for a in annotations
    ]


def find_rows(discourse: Discourse, mentions: Mentions) -> Ints:
    """Return the row of the table's mention with the head of each of `mentions`, or -1."""
    if mentions is discourse.spans:
        return discourse.mentions.rows
    return index_by_head(discourse)[_find_heads(discourse, mentions)]


def describe_spans(
    discourse: Discourse, mentions: Mentions, *, is_trusted: bool = False
) -> Mentions:
    """Return `mentions` with the table's heads, kinds and name ranks.

    A pronoun is one word. Unless `is_trusted`, a head word alone stands for its phrase.
    """
    heads = _find_heads(discourse, mentions)
    aligned = _add_heads(discourse, heads)
    rows = index_by_head(aligned)[heads]
    described = aligned.spans.take(rows)
    is_head = (mentions.start == described.head_start) & (mentions.end == described.head_end)
    is_head &= described.kind != MentionKind.CLAUSE
    is_replaced = described.is_pronoun | (is_head & (not is_trusted))
    return replace(
        described,
        start=np.where(is_replaced, described.start, mentions.start),
        end=np.where(is_replaced, described.end, mentions.end),
    )


def index_by_head(discourse: Discourse) -> Ints:
    """Return, by token row, the row of the mention that is aligned by that token, or -1."""
    return scatter(len(discourse.tokens), discourse.head_words, discourse.mentions.rows)


def _add_heads(discourse: Discourse, heads: Ints) -> Discourse:
    """Return a new table that also has a mention at each of the token rows `heads`."""
    tokens, new_heads = discourse.tokens, np.setdiff1d(heads, discourse.head_words)
    mentions = find_mentions(tokens, new_heads) if len(new_heads) else discourse.mentions
    return Discourse(discourse.docs, tokens, mentions, discourse.genders)


def _find_heads(discourse: Discourse, mentions: Mentions) -> Ints:
    """Return the token row of each mention's head word."""
    tokens, offsets = discourse.tokens, mentions.head_start.copy()
    for index in (offsets < 0).nonzero()[0].tolist():
        doc_index = int(mentions.doc[index])
        span = get_span(discourse.docs[doc_index], mentions.spans[index])
        offsets[index] = _find_head_offset(discourse, doc_index, span)
    keys = tokens.doc * _DOC_STRIDE + tokens.end
    return keys.searchsorted(mentions.doc * _DOC_STRIDE + offsets, side="right")


def _find_head_offset(discourse: Discourse, doc_index: int, span: Span) -> int:
    row = discourse.locate(doc_index, span)
    # A clause such as "she left" holds a mention, but does not stand for it.
    is_clause = span.root.pos_ in ("VERB", "AUX") and span.root.tag_ not in ("VBG", "VBN")
    is_phrase = row >= 0 and discourse.mentions.is_nominal[row] and not is_clause
    if is_phrase or (row >= 0 and _is_pronoun(span)):
        return int(discourse.spans.head_start[row])
    return next(token.idx for token in (span.root, *span) if not token.is_space)


def _is_pronoun(span: Span) -> bool:
    """Whether the span is a personal pronoun, perhaps with "all" or a clitic after it."""
    return (
        len(span) <= 2
        and span[0].lower_ in PERSONAL_FORMS
        and (len(span) == 1 or span[1].lower_ in ("all", "both") or span[1].lower_[0] in "'’")
    )

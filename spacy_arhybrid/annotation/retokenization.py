"""Fits an annotation to a Doc whose tokens were merged after it was made."""

import re
from dataclasses import replace

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Token

from ..arrays import build_mask, find_roots
from .annotation import Annotation
from .decoder import decode_links

_MARKUP_CHARACTER = re.compile(r"[][<>*_`|~{}&;\\]")


def is_markup_token(token: Token) -> bool:
    """Return whether the tokenizer, and no merge, joined a word to markup, as in "him</b"."""
    return bool(_MARKUP_CHARACTER.search(token.text)) and len(token.text.split()) == 1


def fit_to_tokens(annotation: Annotation, doc: Doc) -> Annotation:
    """Return the annotation with each mention grown to whole tokens of `doc`.

    A mention inside a token with another head, as "her" is in a merged "her badge", is no longer
    an anaphor, and links to it continue to its own antecedent. If it has none, the token takes its
    role, unless that token is another mention.
    """
    mentions, links = annotation.mentions, annotation.links.take(annotation.links.antecedent >= 0)
    token_starts, token_ends = doc.to_array([IDX, LENGTH]).astype(np.intp).cumsum(axis=1).T
    first = token_starts.searchsorted(mentions.start, side="right") - 1
    last = token_ends.searchsorted(mentions.end).clip(max=len(doc) - 1)
    start, end = token_starts[first], token_ends[last]
    for edges, stored_edges, indices in (start, mentions.start, first), (end, mentions.end, last):
        rows = [r for r in (edges != stored_edges).nonzero()[0] if is_markup_token(doc[indices[r]])]
        edges[rows] = stored_edges[rows]
    has_grown = (start != mentions.start) | (end != mentions.end)
    if not has_grown.any():
        return annotation
    # The head of a merged English phrase is its last word.
    is_absorbed = (end != mentions.end) | (has_grown & mentions.is_pronoun)
    # Of the mentions that grow to the same tokens, the one that fits them best keeps them.
    order = np.lexsort((mentions.end - mentions.start, ~is_absorbed))
    is_linked = build_mask(len(mentions), np.append(links.anaphor, links.antecedent))
    is_eligible = is_linked & ~(is_absorbed & mentions.is_pronoun)
    order = order[is_eligible[order]]
    grown, indices = replace(mentions, start=start, end=end).take(order).merge_duplicates()
    owners = np.empty(len(grown), np.intp)
    owners[indices] = order
    new_indices = np.full(len(mentions), -1)
    new_indices[owners] = np.arange(len(grown))
    is_absorbed |= new_indices < 0

    antecedents = annotation.antecedent_indices
    is_skipped = is_absorbed & (antecedents >= 0)
    targets = find_roots(np.where(is_skipped, antecedents, np.arange(len(mentions))))
    links = links.take(~is_absorbed[links.anaphor])
    links = replace(links, antecedent=targets[links.antecedent])
    return decode_links(grown, [links.reindex(new_indices)])

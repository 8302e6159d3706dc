"""The mentions of each chain, as spans with head words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from spacy.tokens import Doc, Span, Token

from ...annotation import Annotation, MentionKind, Offsets, get_span
from ..grammar.heads import find_span_head, is_name_token
from ..labels import get_label
from ..views import View

_MAX_DEPENDENTS = 8


@dataclass(frozen=True)
class ChainMention:
    span: Span
    # A coordination's head is its conjunction.
    head: Token
    # A `MentionKind`.
    kind: int

    @property
    def is_pronoun(self) -> bool:
        return self.kind < MentionKind.NOUN

    @property
    def is_coordination(self) -> bool:
        return get_label(self.head) == "cc"

    @cached_property
    def name_head(self) -> Token | None:
        """The head of the mention's proper name, also of that in "my friend Sam"."""
        if self.is_pronoun or self.is_coordination:
            return None
        if self.kind == MentionKind.NAME:
            return self.head
        for child in islice(self.head.rights, _MAX_DEPENDENTS):
            is_apposition = get_label(child) == "appos" and child.i < self.span.end
            if is_apposition and is_name_token(child) and not child.text.islower():
                return child
        return None


def read_mentions(
    doc: Doc, annotation: Annotation, view: View | None = None
) -> Iterator[list[ChainMention]]:
    """Yield the mentions of each of `annotation.clusters`, in `view` if it is given."""

    def find_span(offsets: Offsets) -> Span:
        if view and (view_offsets := view.map_from_source(offsets)):
            return get_span(view.doc, view_offsets)
        return get_span(doc, offsets)

    heads, kinds = annotation.mentions.heads, annotation.kinds
    for cluster in annotation.clusters:
        mentions = []
        for offsets in cluster:
            span = find_span(offsets)
            head = find_span(heads[offsets])[-1] if offsets in heads else None
            if head is None or head.doc is not span.doc or not span.start <= head.i < span.end:
                head = _infer_head(span)
            mentions.append(ChainMention(span, head, kinds[offsets]))
        yield mentions


def _infer_head(span: Span) -> Token:
    """Return the head of a mention that was stored without one, as in format 1."""
    root = span.root
    conjuncts = [word for word in (root, *root.conjuncts) if span.start <= word.i < span.end]
    conjunctions = [
        child
        for word in conjuncts
        for child in word.children
        if get_label(child) == "cc" and root.i < child.i < span.end
    ]
    return max(conjunctions, key=lambda word: word.i, default=find_span_head(span) or root)

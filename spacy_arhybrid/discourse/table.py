"""The discourse table: everything that the methods know about a batch of Docs."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation import Annotation, Links, Mentions
from ..arrays import Bools, Floats, Ints
from .agreement import Agreement, Genders, match_declared_pronouns, read_agreement
from .binding import find_subjects
from .export import export_mentions, find_head_words
from .lexicon import Lexicon, load_lexicon
from .mentions import Kind, ParsedMentions, find_mentions
from .names import Names, read_names
from .pairs import Pairs, build_pronoun_pairs
from .pleonastic import IS_PLEONASTIC, find_frames
from .tokens import Tokens, read_tokens

_NO_LINKS = Links.build()


class Discourse:
    """Columns over tokens, mentions and pronoun-candidate pairs, each computed on first use.

    One table holds a whole batch, so that short Docs share numpy's overhead. No pair joins two
    Docs, and a Doc's results do not depend on the rest of its batch.
    """

    def __init__(
        self,
        docs: Sequence[Doc],
        tokens: Tokens,
        mentions: ParsedMentions,
        genders: Genders | None = None,
    ) -> None:
        # In a pipeline, `docs` are views: for a Doc with markup, its prose with other offsets.
        self.docs = docs
        # The Docs as the pipeline received them.
        self.source_docs = docs
        self.tokens = tokens
        self.mentions = mentions
        self.genders = genders or {}
        self._derived: dict[Callable[..., Any], Any] = {}

    @classmethod
    def from_docs(
        cls, docs: Sequence[Doc], genders: Genders | None = None, lexicon: Lexicon | None = None
    ) -> Discourse:
        """Raises a ValueError for a Doc without tags or a parse, or in another language."""
        tokens = read_tokens(docs, lexicon or load_lexicon())
        return cls(docs, tokens, find_mentions(tokens), genders)

    def derive[T](self, compute: Callable[[Discourse], T]) -> T:
        """Return `compute(self)`, cached for the lifetime of the table."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def annotate(
        self,
        anaphors: Ints | Sequence[int] = (),
        antecedents: Ints | Sequence[int] = (),
        explanations: Sequence[str] | str = "",
        confidences: Floats | Sequence[float] | None = None,
        non_referential: Ints | Sequence[int] = (),
    ) -> Annotation:
        """Return the annotation with these links between rows of `mentions`."""
        if not len(anaphors) + len(non_referential):
            return Annotation(self.spans, _NO_LINKS)
        links = Links.build(anaphors, antecedents, explanations, confidences, non_referential)
        return Annotation(self.spans, links)

    @cached_property
    def spans(self) -> Mentions:
        """`mentions` as an annotation has them, row for row."""
        return export_mentions(self.tokens, self.mentions, self.names, self.head_words)

    @cached_property
    def head_words(self) -> Ints:
        """The token row by which each mention is aligned: its head, or its conjunction."""
        return find_head_words(self.tokens, self.mentions)

    @cached_property
    def pronouns(self) -> Ints:
        """The mention rows of the third-person pronouns, pleonastic ones included."""
        return (self.mentions.kind == Kind.PRONOUN).nonzero()[0]

    @cached_property
    def names(self) -> Names:
        return read_names(self.tokens, self.mentions)

    @cached_property
    def agreement(self) -> Agreement:
        columns = self.tokens, self.mentions, self.names
        return read_agreement(*columns, match_declared_pronouns(self.docs, *columns, self.genders))

    @cached_property
    def frames(self) -> Ints:
        """For each mention, the `Frame` around an "it"."""
        return find_frames(self.tokens, self.mentions)

    @cached_property
    def pleonastic(self) -> Bools:
        """For each mention, whether the rules take it for a pleonastic "it"."""
        return IS_PLEONASTIC[self.frames]

    @cached_property
    def subject(self) -> Ints:
        """For each mention, the mention that is the subject of its clause, or -1."""
        return find_subjects(self.tokens, self.mentions)

    @cached_property
    def pairs(self) -> Pairs:
        return build_pronoun_pairs(
            self.tokens, self.mentions, self.agreement, self.subject, self.pleonastic, self.pronouns
        )

    def locate(self, doc_index: int, span: Span) -> int:
        """Return the row of the mention with the head of `span` and the nearest extent, or -1."""
        tokens, mentions = self.tokens, self.mentions
        low, high = tokens.doc.searchsorted([doc_index, doc_index + 1])
        first, end = low + tokens.index[low:high].searchsorted([span.start, span.end])
        low, high = mentions.position.searchsorted([first, end])
        inside = np.arange(low, high)[mentions.head[low:high] >= first]
        if not len(inside):
            return -1
        depth = tokens.subtrees.depth[mentions.head[inside]]
        return int(inside[np.lexsort((abs(mentions.last[inside] + 1 - end), depth))[0]])

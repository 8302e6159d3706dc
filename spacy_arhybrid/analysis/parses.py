"""Documents' parses, as the categories and causes of errors need them."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from spacy.tokens import Doc

from .. import resolvers
from ..annotation import LayerHeader, Offsets
from ..arrays import Ints
from ..discourse import Discourse
from ..discourse.agreement import Genders
from ..discourse.views import View, get_view_of, read_view


@lru_cache(maxsize=32)
def _create_resolver(method: str, settings: str) -> resolvers.Resolver:
    return resolvers.create_member(method, **json.loads(settings))


class ParseBatch:
    """The discourse table of some Docs and each method's candidate filters, built lazily."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self._tables: dict[str, Discourse] = {}

    def get_discourse(self, genders: Genders | None = None) -> Discourse:
        """Return the table under these `genders`. Its mentions are the same under any."""
        key = _serialize_settings(genders)
        if not self._tables:
            self._tables[key] = Discourse.from_docs(self.docs, genders)
        elif key not in self._tables:
            table = next(iter(self._tables.values()))
            self._tables[key] = Discourse(self.docs, table.tokens, table.mentions, genders)
        return self._tables[key]

    def filter_candidates(self, header: LayerHeader) -> Ints:
        """Return the `CandidateFilter` of each candidate pair, for the method of `header`."""
        resolver = _create_resolver(header.factory, _serialize_settings(header.settings))
        return self.get_discourse(header.genders).derive(resolver.filter_candidates)


def _serialize_settings(settings: Any) -> str:
    return json.dumps(settings, sort_keys=True) if settings else "{}"


class Parse:
    """One Doc's rows in a batch. `batch` is None for a Doc without tags and a parse."""

    def __init__(self, doc: Doc, batch: ParseBatch | None = None, index: int = 0) -> None:
        self.doc, self.batch, self.index = doc, batch, index

    @cached_property
    def rows(self) -> dict[Offsets, int]:
        """The row in the discourse table of each of this Doc's mentions."""
        if self.batch is None:
            return {}
        mentions = self.batch.get_discourse().mentions
        low, high = mentions.doc.searchsorted([self.index, self.index + 1]).tolist()
        spans = zip(mentions.start[low:high].tolist(), mentions.end[low:high].tolist(), strict=True)
        return dict(zip(map(self._view.map_to_source, spans), range(low, high), strict=True))

    @cached_property
    def _view(self) -> View:
        assert self.batch is not None
        return get_view_of(self.batch.docs[self.index])

    def get_function(self, mention: Offsets) -> int | None:
        """Return the mention's `Function`, if the parse has the mention."""
        if self.batch is None or mention not in self.rows:
            return None
        return int(self.batch.get_discourse().mentions.function[self.rows[mention]])

    def measure_distance(self, earlier: Offsets, later: Offsets) -> tuple[int, int] | None:
        """Return the number of sentence boundaries and of noun phrase heads between the two."""
        if self.batch is None:
            return None
        sentences, heads = self._start_offsets
        end = min(earlier[1], later[0])
        return (
            bisect_left(sentences, later[0] + 1) - bisect_left(sentences, max(end, earlier[0] + 1)),
            bisect_left(heads, later[0]) - bisect_left(heads, end),
        )

    @cached_property
    def _start_offsets(self) -> tuple[list[int], list[int]]:
        """The character offsets of the sentences' starts and of the mentions' heads."""
        assert self.batch is not None
        discourse, bounds = self.batch.get_discourse(), [self.index, self.index + 1]
        tokens, mentions = discourse.tokens, discourse.mentions
        words = slice(*tokens.doc.searchsorted(bounds))
        heads = mentions.position[slice(*mentions.doc.searchsorted(bounds))]
        sentences = tokens.start[words][tokens.opens_sentence[words]]
        head_starts, prose = tokens.start[heads], self._view.prose
        if prose is not None:
            sentences, head_starts = prose.starts[sentences], prose.starts[head_starts]
        return sentences.tolist(), head_starts.tolist()


def is_parsed(doc: Doc) -> bool:
    return doc.has_annotation("DEP") and (doc.has_annotation("TAG") or doc.has_annotation("POS"))


def read_parses(docs: Sequence[Doc]) -> list[Parse]:
    """Return a `Parse` for each Doc. Those with syntax share one batch."""
    parses = [Parse(doc) for doc in docs]
    parsed = [parse for parse in parses if is_parsed(parse.doc)]
    # The members read views too: the prose without markup, and merged tokens as single words.
    batch = ParseBatch([read_view(parse.doc).doc for parse in parsed])
    for index, parse in enumerate(parsed):
        parse.batch, parse.index = batch, index
    return parses

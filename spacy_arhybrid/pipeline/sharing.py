"""One discourse table for all our components in a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation import Annotation, LayerHeader, compute_fingerprint
from ..discourse import Discourse
from ..discourse.grammar.normalization import get_unmerged_doc
from ..discourse.lexicon import Lexicon
from ..discourse.views import View, create_views, map_annotations_to_source
from .parsing import parse_texts

type Layers = Sequence[tuple[LayerHeader, Annotation]]


class Batch(NamedTuple):
    """Some Docs, their views, and the table of those views."""

    # The Docs to write results to: a Doc with merged tokens is represented by its unmerged copy.
    docs: list[Doc]
    views: list[View]
    discourse: Discourse

    def map_to_source(self, layers: Layers) -> Layers:
        """Return `layers`, which are in the offsets of `discourse`, in those of `docs`."""
        headers, annotations = zip(*layers, strict=True)
        return list(zip(headers, map_annotations_to_source(self.views, annotations), strict=True))


class _CacheEntry(NamedTuple):
    key: list[tuple[Doc, int]]
    batch: Batch
    remaining_uses: int


@dataclass
class DiscourseSource:
    """Builds tables with one `genders` setting and lexicon, and caches the last for other users.

    The table is reused only for the same Docs with the same tokens and parse, and is released
    after its last user. Threads may evict each other's table, which only costs time.
    """

    genders: dict[str, list[str]]
    lexicon: Lexicon
    user_count: int = field(default=0, compare=False)
    _cached: _CacheEntry | None = field(default=None, compare=False)

    def get_batch(self, docs: Sequence[Doc], nlp: Language) -> Batch:
        """Return the table of `docs`. `nlp` parses the passages that have markup again."""
        if self.user_count < 2:
            return self._build_batch(docs, nlp)
        key, entry = [(doc, compute_fingerprint(doc)) for doc in docs], self._cached
        if entry is None or entry.key != key:
            entry = _CacheEntry(key, self._build_batch(docs, nlp), self.user_count)
        remaining_uses = entry.remaining_uses - 1
        self._cached = entry._replace(remaining_uses=remaining_uses) if remaining_uses else None
        return entry.batch

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_cached": None}

    def _build_batch(self, docs: Sequence[Doc], nlp: Language) -> Batch:
        unmerged = [get_unmerged_doc(doc) for doc in docs]
        views = create_views(unmerged, partial(parse_texts, nlp))
        discourse = Discourse.from_docs([view.doc for view in views], self.genders, self.lexicon)
        discourse.source_docs = docs
        return Batch(unmerged, views, discourse)

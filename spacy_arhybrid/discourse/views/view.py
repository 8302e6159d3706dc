"""The `View` of a Doc, which members and the rewriter read in place of the Doc itself."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ...annotation import Annotation, Mentions, Offsets, get_span
from ...annotation.records import get_cached_view
from ...annotation.text import get_text
from ...arrays import Bools, build_mask
from ...structure.cleaning import extract_prose
from ...structure.markup import SYNTAX_KEY
from ...structure.substitutions import Flag, MappedText
from ..grammar.normalization import normalize_doc
from .english_words import load_english_words
from .projection import Projection
from .storage import read_parses, write_parses

type Parser = Callable[[list[str]], list[Doc]]

_PROSE_KEY = "spacy_arhybrid/prose"
_MARKUP_CHARACTER = re.compile(r"[`*<>\[\]|\\~]|(?<![^\W_])_|_(?![^\W_])|\S\$")


@dataclass(frozen=True, eq=False)
class View:
    """The English prose of a source Doc, without markup and extraction artifacts."""

    doc: Doc
    # None if the source is plain prose: `doc` then has the same text, and usually is the source.
    prose: MappedText | None = None

    def map_to_source(self, offsets: Offsets) -> Offsets:
        """Return the source's offsets for the non-empty range `offsets` of `doc`."""
        if self.prose is None:
            return offsets
        return int(self.prose.starts[offsets[0]]), int(self.prose.ends[offsets[1] - 1])

    def map_from_source(self, offsets: Offsets) -> Offsets | None:
        """Return the offsets in `doc` for the source's `offsets`, or None if they hold no prose."""
        if self.prose is None:
            return offsets
        (start,), (end,) = self.prose.map_from_source(*np.array([offsets]).T)
        return (int(start), int(end)) if start < end else None

    def encode_replacement(self, offsets: Offsets, text: str) -> str | None:
        """Return `text` as the source must spell it, to replace the range `offsets` of `doc`.

        Return None if the replacement would change markup or code.
        """
        if self.prose is None:
            return text
        escapes = self.prose.escapes
        has_markup = any(m[0][-1] not in escapes for m in _MARKUP_CHARACTER.finditer(text))
        if has_markup or not self.prose.is_editable(offsets):
            return None
        return self.escape_text(text)

    def escape_text(self, text: str) -> str:
        """Return `text` with the escapes that the source needs, as for "&" or "["."""
        escapes = self.prose.escapes if self.prose else {}
        return "".join(escapes.get(character, character) for character in text)


def create_views(docs: Sequence[Doc], parser: Parser) -> list[View]:
    """Return the view of each of `docs`, and store on the Doc what `parser` adds to it.

    `parser` returns a parsed Doc for each text, or [] if it cannot parse.
    """
    projections = {
        doc: Projection(doc, prose)
        for doc in docs
        if doc.lang_ == "en" and (prose := _extract_prose(doc)) and doc.has_annotation("DEP")
    }
    parses = {doc: read_parses(doc, doc.vocab, current_only=True) for doc in projections}
    unparsed = [
        (doc, text)
        for doc, projection in projections.items()
        for text in dict.fromkeys(projection.segments.values())
        if text not in parses[doc]
    ]
    if new_parses := unparsed and parser([text for _, text in unparsed]):
        for (doc, _), parse in zip(unparsed, new_parses, strict=True):
            parses[doc][parse.text] = parse
        for doc in dict(unparsed):
            write_parses(doc, parses[doc].values())
            # A sourced component parses with another pipeline, whose strings `doc.vocab` lacks.
            if new_parses[0].vocab is not doc.vocab:
                parses[doc] = read_parses(doc, doc.vocab, current_only=True)
    return [
        _build_view(doc, projections[doc].prose, projections[doc].build_doc(parses[doc]))
        if doc in projections
        else View(doc)
        for doc in docs
    ]


def read_view(doc: Doc) -> View:
    """Return the view of the parsed `doc` for `discourse.grammar`. It needs no pipeline."""
    words, prose = normalize_doc(doc), _get_cached_prose(doc)
    if prose is None:
        return View(words)
    parses = read_parses(doc, words.vocab)
    return _build_view(doc, prose, normalize_doc(Projection(words, prose).build_doc(parses)))


def get_view_of(view_doc: Doc) -> View:
    """Return the view whose `doc` is `view_doc`, which is one of `Discourse.docs`."""
    return View(view_doc, view_doc.user_data.get(_PROSE_KEY))


def map_annotations_to_source(
    views: Sequence[View], annotations: Sequence[Annotation]
) -> list[Annotation]:
    """Return `annotations`, which share one table of mentions in `views`, in source offsets.

    The mentions keep their rows. One whose head is code, a formula or a URL loses its links.
    """
    if all(view.prose is None for view in views):
        return list(annotations)
    mentions, is_literal = _map_mentions(views, annotations[0].mentions)
    # The extra row takes the index NO_REFERENT.
    is_literal = np.append(is_literal, False)
    mapped = []
    for annotation in annotations:
        links = annotation.links
        is_dropped = is_literal | build_mask(
            len(is_literal), links.anaphor[is_literal[links.antecedent]]
        )
        mapped.append(
            replace(annotation, mentions=mentions, links=links.take(~is_dropped[links.anaphor]))
        )
    return mapped


def _map_mentions(views: Sequence[View], mentions: Mentions) -> tuple[Mentions, Bools]:
    """Return `mentions` in source offsets, and whether each one's head is literal."""
    mapped, is_literal = mentions.take(np.arange(len(mentions))), np.zeros(len(mentions), bool)
    for index, view in enumerate(views):
        if view.prose is None:
            continue
        rows = (mentions.doc == index).nonzero()[0]
        mapped.start[rows], mapped.end[rows] = view.prose.map_to_source(
            mentions.start[rows], mentions.end[rows]
        )
        rows = rows[mentions.head_start[rows] >= 0]
        heads = view.prose.map_to_source(mentions.head_start[rows], mentions.head_end[rows])
        mapped.head_start[rows], mapped.head_end[rows] = heads
        is_literal[rows] = view.prose.mark_ranges(Flag.LITERAL, *heads)
    return mapped, is_literal


def _build_view(source: Doc, prose: MappedText, doc: Doc) -> View:
    """Return the view, with the span groups and the Doc-level user data of `source` on `doc`."""
    view = View(doc, prose)
    user_data: dict[Any, Any] = source.user_data
    # An extension's key ends with the offsets of its token or span, which are None for a Doc.
    doc.user_data = {
        k: v for k, v in user_data.items() if type(k) is not tuple or k[2:] == (None, None)
    }
    doc.user_data[_PROSE_KEY] = prose
    for name, group in source.spans.items():
        spans = []
        for span in filter(len, group):
            if offsets := view.map_from_source((span.start_char, span.end_char)):
                tokens = get_span(doc, offsets)
                spans.append(Span(doc, tokens.start, tokens.end, span.label_, kb_id=span.kb_id_))
        doc.spans[name] = SpanGroup(doc, name=name, attrs=group.attrs, spans=spans)
    return view


def _get_cached_prose(doc: Doc) -> MappedText | None:
    return get_cached_view(doc, "prose", _extract_prose)


def _extract_prose(doc: Doc) -> MappedText | None:
    return extract_prose(get_text(doc), load_english_words(), doc.user_data.get(SYNTAX_KEY))

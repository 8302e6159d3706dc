"""Between a `Document` and a spaCy `Doc`."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from spacy.parts_of_speech import IDS as UNIVERSAL_POS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotation import read_resolution, read_span_groups, write_span_groups
from ..structure.turns import SPEAKERS_KEY
from .chains import normalize_chains
from .doc_gold import store_source
from .document import CorpusError, Document, Offsets, Syntax
from .words import tokenize_document

GOLD_PREFIX = "gold_clusters"


class Unaligned(NamedTuple):
    """A mention whose edges are not on a Doc's token boundaries.

    It grew to whole tokens, and was left out (`kept` is false) if another mention has those.
    """

    document: str
    mention: Offsets
    text: str
    tokens: str
    kept: bool


def list_chain_prefixes(doc: Doc) -> set[str]:
    """Return the prefixes of the Doc's span groups named `<prefix>_<number>`."""
    names = (str(name).rpartition("_") for name in doc.spans)
    return {prefix for prefix, _, number in names if prefix and number.isdecimal()}


def from_doc(doc: Doc, id: str = "", prefix: str | None = None) -> Document:
    """Return the Doc's words and trees, with the chains in the span groups `<prefix>_N`.

    Without a prefix, the chains and links are those that this package's components wrote.
    """
    document = Document(id, doc.text)
    add_words_from(document, doc)
    add_chains_from(document, doc, prefix)
    return normalize_chains(document)


def add_chains_from(document: Document, doc: Doc, prefix: str | None) -> None:
    """Set the chains from the span groups `<prefix>_N`, and keep any links.

    Without a prefix, set the chains and links that this package's components wrote.
    """
    if prefix is not None:
        groups = read_span_groups(doc, prefix)
        clusters = [list(map(_get_offsets, group)) for group in groups]
        document.set_annotation(clusters, document.links, None, document.split_antecedents)
        document.entity_types = {_get_offsets(s): s.label_ for s in chain(*groups) if s.label}
    elif resolution := read_resolution(doc):
        links = [row._replace(resolver="") for row in resolution.annotation.rows]
        document.set_annotation(resolution.annotation.clusters, links)


def _get_offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def add_words_from(document: Document, doc: Doc) -> None:
    """Set the tokens, sentences, trees and speakers from `doc`."""
    turns = sorted(doc.spans.get(SPEAKERS_KEY, ()), key=_get_offsets)
    document.speakers = {_get_offsets(s): s.label_ for s in turns if s.label and len(s)}
    words = [token for token in doc if not token.text.isspace()]
    document.tokens = [
        (word.idx + len(word) - len(word.text.lstrip()), word.idx + len(word.text.rstrip()))
        for word in words
    ]
    word_indices = {word.i: row for row, word in enumerate(words)}
    if doc.has_annotation("SENT_START"):
        sentence_starts = (
            next((t.i for t in sent if t.i in word_indices), None) for sent in doc.sents
        )
        document.sentence_starts = [
            word_indices[first] for first in sentence_starts if first is not None
        ]
    if not words or not doc.has_annotation("DEP"):
        return
    heads = []
    for row, word in enumerate(words):
        head = word.head
        if head.i not in word_indices:
            head = next((token for token in word.ancestors if token.i in word_indices), word)
        heads.append(word_indices.get(head.i, row))
    document.syntax = Syntax(
        lemmas=[word.lemma_ for word in words],
        pos=[word.pos_ for word in words],
        tags=[word.tag_ for word in words],
        morphs=[str(word.morph) for word in words],
        heads=heads,
        deps=["root" if heads[row] == row else word.dep_ for row, word in enumerate(words)],
    )


def to_doc(document: Document, vocab: Vocab, *, syntax: bool = False) -> Doc:
    """Return a Doc with the document's text, tokens, sentences, speakers and, with `syntax`, trees.

    White space other than one space becomes a token, as in spaCy's tokenizer. A document without
    tokens gets spaCy's, split where a mention cuts one.
    """
    if syntax and document.syntax is None:
        raise CorpusError(f"{document.location} has no dependency trees (HEAD and DEPREL).")
    has_sentences = document.sentence_starts is not None
    document = tokenize_document(document)
    text, tokens = document.text, document.tokens or []
    words: list[str] = []
    spaces: list[bool] = []
    # Where each of the document's tokens is in the Doc.
    doc_indices: list[int] = []
    end = 0
    for start, stop in [*tokens, (len(text), len(text))]:
        if words and text.startswith(" ", end, start):
            spaces[-1] = True
            end += 1
        for piece in filter(None, (text[end:start], text[start:stop])):
            words.append(piece)
            spaces.append(False)
        if start < stop:
            doc_indices.append(len(words) - 1)
        end = stop
    if syntax and document.syntax and doc_indices:
        doc = _build_parsed_doc(vocab, words, spaces, doc_indices, document.syntax)
    elif has_sentences:
        starts = {0, *(doc_indices[row] for row in document.sentence_starts or () if row)}
        doc = Doc(vocab, words, spaces, sent_starts=[i in starts for i in range(len(words))])
    else:
        doc = Doc(vocab, words, spaces)
    add_speakers(doc, document)
    return doc


def add_speakers(doc: Doc, document: Document) -> None:
    """Write the document's turns, if it has any, to `doc.spans["speakers"]`."""
    if document.speakers:
        spans = (
            doc.char_span(*turn, label=speaker, alignment_mode="expand")
            for turn, speaker in document.speakers.items()
        )
        doc.spans[SPEAKERS_KEY] = [span for span in spans if span is not None]


def _build_parsed_doc(
    vocab: Vocab, words: list[str], spaces: list[bool], doc_indices: list[int], syntax: Syntax
) -> Doc:
    def build_column(values: Iterable[str], space_value: str) -> list[str]:
        filled = [space_value] * len(words)
        for doc_index, value in zip(doc_indices, values, strict=True):
            filled[doc_index] = value
        return filled

    # White space is attached to the previous word.
    heads = [abs(i - 1) for i in range(len(words))]
    for doc_index, head in zip(doc_indices, syntax.heads, strict=True):
        heads[doc_index] = doc_indices[head]
    deps = build_column(syntax.deps, "dep")
    return Doc(
        vocab,
        words,
        spaces,
        lemmas=build_column(syntax.lemmas, ""),
        pos=build_column((pos if pos in UNIVERSAL_POS else "X" for pos in syntax.pos), "SPACE"),
        tags=build_column(syntax.tags, "_SP"),
        morphs=build_column(map(_remove_invalid_features, syntax.morphs), ""),
        heads=list(heads),
        deps=["ROOT" if head == i else deps[i] or "dep" for i, head in enumerate(heads)],
    )


def _remove_invalid_features(morph: str) -> str:
    """Return the features that have the form Name=Value. spaCy refuses any other."""
    return "|".join(feature for feature in morph.split("|") if feature.count("=") == 1)


def add_clusters(doc: Doc, document: Document, prefix: str = GOLD_PREFIX) -> list[Unaligned]:
    """Write the chains to `doc.spans["<prefix>_N"]`, and return the mentions that did not fit."""
    if doc.text != document.text:
        raise CorpusError(f"{document.location}: the Doc has another text than the document.")
    spans: dict[Offsets, Span] = {}
    for mention in document.mentions:
        label = document.entity_types.get(mention, "")
        span = doc.char_span(*mention, label=label, alignment_mode="expand")
        assert span is not None
        spans[mention] = span
    misaligned = [mention for mention, span in spans.items() if _get_offsets(span) != mention]
    used_spans = spans.keys() - misaligned
    unaligned = []
    for mention in misaligned:
        span = spans[mention]
        kept = _get_offsets(span) not in used_spans
        used_spans.add(_get_offsets(span))
        unaligned.append(
            Unaligned(document.id, mention, document.get_text(mention), span.text, kept)
        )
        if not kept:
            del spans[mention]
    groups = ([spans[m] for m in cluster if m in spans] for cluster in document.clusters)
    write_span_groups(doc, prefix, filter(None, groups))
    store_source(doc, document, prefix)
    return unaligned

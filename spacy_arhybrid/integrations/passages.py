"""Rewrites documents, and the chunks that a framework's splitter made of them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from ..annotation import Offsets
from ..rewriting import rewrite
from ..rewriting.chunks import ChunkRewriter
from ..rewriting.entities import EntityIndex

DEFAULT_ENTITIES_KEY = "entities"
# Splitters drop the whitespace between two chunks. A longer gap is a missing chunk.
_MAX_GAP_LENGTH = 32
# `nlp.pipe` holds this many whole documents in memory.
_BATCH_SIZE = 16


class Passage(NamedTuple):
    """A whole document, or a chunk of one."""

    text: str
    # Equal for the chunks of one document. None for a whole document.
    document_key: Hashable | None = None
    # The chunk's offset in its document, if it is known.
    start: int | None = None


class RewrittenPassage(NamedTuple):
    text: str
    entity_names: list[str]


@dataclass
class Context:
    """A text to resolve, and the range of each of its chunks; None to rewrite it whole."""

    text: str
    ranges: list[Offsets] | None = None


def load_default_pipeline() -> Language:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("hybrid_selector", config={"singletons": True})
    return nlp


def check_metadata(metadata: Mapping[str, Any], entities_key: str | None) -> None:
    if entities_key is not None and entities_key in metadata:
        raise ValueError(
            f"A document's metadata already has the key {entities_key!r}, whose value would be "
            "lost. Pass another name as `entities_key`, or None to add no entities."
        )


def rewrite_contexts(
    nlp: Language, contexts: Sequence[Context], threshold: float | None, *, descriptions: bool
) -> Iterator[RewrittenPassage]:
    """Resolve each of `contexts` once, and yield the result for each of its ranges."""
    docs = nlp.pipe((context.text for context in contexts), batch_size=_BATCH_SIZE)
    for context, doc in zip(contexts, docs, strict=True):
        entities = EntityIndex(doc, threshold)
        if context.ranges is None:
            rewritings = [rewrite(doc, threshold, descriptions=descriptions)]
        else:
            rewriter = ChunkRewriter(doc, threshold, descriptions=descriptions)
            rewritings = [rewriter.rewrite_chunk(*offsets) for offsets in context.ranges]
        ranges = [(0, len(context.text))] if context.ranges is None else context.ranges
        for offsets, rewriting in zip(ranges, rewritings, strict=True):
            assert rewriting is not None
            names = (e.chain.name for e in entities.find_entities(*offsets) if e.is_named)
            yield RewrittenPassage(rewriting.text, list(dict.fromkeys(filter(None, names))))


def locate_chunks(text: str, chunks: Sequence[str]) -> Context:
    """Return the context of the `chunks` that a splitter made of `text`, in their order."""
    ranges: list[Offsets] = []
    start, end = -1, 0
    for chunk in chunks:
        # A chunk may overlap the previous one, but reaches past its end.
        start = text.find(chunk, max(start + 1, end - len(chunk) + 1))
        if start < 0:
            # The splitter has changed the text, as some do with whitespace.
            [context] = join_passages([Passage(chunk, document_key=0) for chunk in chunks])
            return context
        end = start + len(chunk)
        ranges.append((start, end))
    return Context(text, ranges)


def join_passages(passages: Sequence[Passage]) -> list[Context]:
    """Return contexts that reassemble each run of consecutive chunks of one document."""
    contexts = []
    for document_key, group in groupby(passages, key=lambda passage: passage.document_key):
        if document_key is None:
            contexts += [Context(passage.text) for passage in group]
            continue
        builders = [_ContextBuilder()]
        for passage in group:
            if not builders[-1].append_chunk(passage):
                builders.append(_ContextBuilder())
                builders[-1].append_chunk(passage)
        contexts += [Context("".join(builder.characters), builder.ranges) for builder in builders]
    return contexts


def _guess_whitespace(length: int) -> str:
    """Return what a splitter dropped. Four spaces are kept if they fit, as they may mark code."""
    return ("\n" if length == len("\n    ") else "\n\n")[:length].ljust(length)


@dataclass
class _ContextBuilder:
    characters: list[str] = field(default_factory=list)
    ranges: list[Offsets] = field(default_factory=list)
    # The offset in the document of the last character's end, if it is known.
    document_end: int | None = None

    def append_chunk(self, chunk: Passage) -> bool:
        """Add `chunk`, unless its offset or its overlap shows that it is no continuation."""
        characters, overlap_length = self.characters, 0
        if chunk.start is None or self.document_end is None:
            characters += "\n\n" if characters else ""
        elif (gap_length := chunk.start - self.document_end) > _MAX_GAP_LENGTH:
            return False
        elif gap_length >= 0:
            characters += _guess_whitespace(gap_length)
        else:
            overlap_length = -gap_length
            overlap = "".join(characters[-overlap_length:])
            if len(overlap) < overlap_length or not chunk.text.startswith(
                overlap[: len(chunk.text)]
            ):
                return False
        start = len(characters) - overlap_length
        characters += chunk.text[overlap_length:]
        self.ranges.append((start, start + len(chunk.text)))
        self.document_end = None if chunk.start is None else chunk.start + len(characters) - start
        return True

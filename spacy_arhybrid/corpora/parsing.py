"""Parse documents with a spaCy pipeline, and put their gold chains on the Docs."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..batches import split_into_batches
from ..files import open_atomically
from ..structure.turns import SPEAKERS_KEY
from .docbin import load_docs
from .docs import Unaligned, add_clusters, add_speakers, from_doc, to_doc
from .document import CorpusError, Document

# spaCy batches by number of texts, and needs memory by their length.
_BATCH_CHARACTERS = 100_000


class Parsed(NamedTuple):
    """A Doc for each document, with span groups `gold_clusters_N`, and what did not align."""

    docs: list[Doc]
    unaligned: list[Unaligned]

    def describe_unaligned(self) -> list[str]:
        """Return a line about the gold mentions that cut a token, if there are any."""
        if not self.unaligned:
            return []
        first = self.unaligned[0]
        dropped_count = sum(not mention.kept for mention in self.unaligned)
        return [
            f"Gold mentions that cut a token: {len(self.unaligned)}, such as {first.text!r} in "
            f"{first.tokens!r} ({first.document}). On the Docs they grow to whole tokens; "
            f"{dropped_count} then coincide with another mention."
        ]


def parse(
    documents: Sequence[Document],
    nlp: Language,
    cache: Path | None = None,
    *,
    own_tokens: bool = False,
) -> Parsed:
    """Parse the raw texts or, with `own_tokens`, the tokens of the documents that have them.

    `cache` is a directory of parses, by text and pipeline. It keeps only tokens, tags, trees,
    entities and speakers, so `nlp` should be the base pipeline, without resolvers.
    """
    docs = _parse_documents(documents, nlp, cache, own_tokens)
    unaligned = []
    for doc, document in zip(docs, documents, strict=True):
        # A component that merges tokens invalidates the spans that were set before it.
        add_speakers(doc, document)
        unaligned += add_clusters(doc, document)
    return Parsed(docs, unaligned)


def with_syntax(documents: Sequence[Document], nlp: Language) -> list[Document]:
    """Return the documents, with trees from `nlp` for those that have none. Tokens are kept."""
    parsed = iter(
        _parse_documents([d for d in documents if d.syntax is None], nlp, None, own_tokens=True)
    )
    completed = []
    for document in documents:
        if document.syntax is None:
            words = from_doc(next(parsed))
            if words.tokens and words.syntax is None:
                raise CorpusError("The spaCy pipeline has no parser, so it cannot find heads.")
            document = document.with_tokens(words)
        completed.append(document)
    return completed


def _parse_documents(
    documents: Sequence[Document], nlp: Language, cache: Path | None, own_tokens: bool
) -> list[Doc]:
    inputs: list[str | Doc] = []
    for document in documents:
        if len(document.text) > nlp.max_length:
            raise CorpusError(
                f"{document.location} has {len(document.text):,} characters, and the pipeline "
                f"parses at most {nlp.max_length:,}. Split it, or raise `nlp.max_length`."
            )
        if own_tokens and document.tokens is not None:
            inputs.append(to_doc(document, nlp.vocab))
        elif document.speakers:
            inputs.append(doc := nlp.make_doc(document.text))
            add_speakers(doc, document)
        else:
            inputs.append(document.text)
    if cache is None or not inputs:
        return list(_parse_in_batches(nlp, inputs))
    directory = cache / _compute_pipeline_hash(nlp)
    files = [directory / f"{_compute_cache_key(text)}.spacy" for text in inputs]
    missing = {file: text for file, text in zip(files, inputs, strict=True) if not file.exists()}
    for file, doc in zip(missing, _parse_in_batches(nlp, list(missing.values())), strict=True):
        with open_atomically(file) as stream:  # Processes can share a cache.
            stream.write(DocBin(docs=[doc]).to_bytes())
    return [load_docs(file.read_bytes(), f"The cached {file}", nlp.vocab)[0] for file in files]


def _parse_in_batches(nlp: Language, inputs: list[str | Doc]) -> Iterator[Doc]:
    for batch in split_into_batches(inputs, lambda text: len(str(text)), _BATCH_CHARACTERS):
        yield from nlp.pipe(batch)


def _compute_cache_key(text: str | Doc) -> str:
    tokens = None if isinstance(text, str) else [(t.idx, t.is_sent_start) for t in text]
    turns = () if isinstance(text, str) else text.spans.get(SPEAKERS_KEY, ())
    key = str(text), tokens, *((turn.start, turn.end, turn.label_) for turn in turns)
    return hashlib.sha256(repr(key).encode()).hexdigest()[:32]


def _compute_pipeline_hash(nlp: Language) -> str:
    """Return a hash of the settings and weights, since a retrained pipeline keeps its name."""
    names = spacy.about.__version__, nlp.meta["name"], nlp.meta["version"], nlp.pipe_names
    digest = hashlib.sha256(repr((names, nlp.vocab.vectors.shape)).encode())
    digest.update(nlp.to_bytes(exclude=["vocab", "meta.json"]))
    return digest.hexdigest()[:16]

"""spaCy's `.spacy` files: chains in span groups, or as this package's components stored them."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation import read_resolution, read_span_groups
from .chains import normalize_chains
from .doc_gold import read_source
from .docs import (
    GOLD_PREFIX,
    add_chains_from,
    add_clusters,
    add_speakers,
    add_words_from,
    list_chain_prefixes,
    to_doc,
)
from .document import DISPLACED_PREFIX, ChainSource, CorpusError, Document
from .files import check_zlib_size
from .records import RecordReader, to_record
from .systems import COREFEREE_EXTENSION, convert_coreferee_chains, is_coreferee_value

SYSTEM_PREFIX = "coref_clusters"
# The key in `Doc.user_data` for fields that a Doc has no attribute for, such as the id.
DETAILS_KEY = "arhybrid_document"
_TEXT_KEYS = ("id", "complete", "completeness_detected", "genre", "part", "gap")
_CHAIN_KEYS = ("links", "mention_heads", "mention_pieces", "split_antecedents")
_STORED_RESULTS = "this package's results"
# fastcoref's extension, `doc._.coref_clusters`, holds chains in character offsets.
_EXTENSION: Any = ("._.", SYSTEM_PREFIX, None, None)
_COREFEREE_KEY: Any = ("._.", COREFEREE_EXTENSION, None, None)


def load_docs(data: bytes, file: str, vocab: Vocab) -> list[Doc]:
    try:
        check_zlib_size(data, file)
        return list(DocBin(store_user_data=True).from_bytes(data).get_docs(vocab))
    except CorpusError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, zlib.error) as error:
        raise CorpusError(f"{file} is damaged, or is not a spaCy DocBin: {error}") from error


def read(
    data: bytes, file: str, *, system: bool = False, prefix: str | None = None
) -> list[Document]:
    docs = load_docs(data, file, Vocab())
    prefixes = {name for doc in docs for name in _list_prefixes(doc)}
    has_results = any(read_resolution(doc) for doc in docs)
    selected = _choose_prefix(prefixes, has_results, file, system, prefix)
    names = [_STORED_RESULTS] * has_results + sorted(prefixes)
    name = selected or _STORED_RESULTS
    source = ChainSource(
        file,
        name,
        # Gold is often stored under another prefix than GOLD_PREFIX, but never beside it.
        is_prediction=selected is None or (selected != GOLD_PREFIX and GOLD_PREFIX in prefixes),
        is_explicit=prefix is not None,
        other_names=tuple(other for other in names if other != name),
    )
    documents = [_decode_doc(doc, f"{file}, Doc {n}", selected) for n, doc in enumerate(docs, 1)]
    for document, doc in zip(documents, docs, strict=True):
        document.original, document.chain_source = doc, source
    if system and prefix is None and selected == GOLD_PREFIX:
        documents[0].add_repair(
            f"there are no other chains, so {GOLD_PREFIX}_N are the system's", file
        )
    return documents


def _get_details(doc: Doc) -> dict[str, Any]:
    details = doc.user_data.get(DETAILS_KEY)
    return details if isinstance(details, dict) else {}


def get_stated_completeness(doc: Doc) -> bool | None:
    """Return whether the Doc's user data says that its gold is complete, or None if it does not."""
    statements = doc.user_data.get("complete"), _get_details(doc).get("complete")
    return next((value for value in statements if isinstance(value, bool)), None)


def _list_prefixes(doc: Doc) -> set[str]:
    prefixes = list_chain_prefixes(doc)
    # A system that found no chains has no span groups, and must not fall back to the gold's.
    if (
        doc.user_data.get(_EXTENSION) is not None
        or _get_details(doc).get("prefix") == SYSTEM_PREFIX
    ):
        prefixes.add(SYSTEM_PREFIX)
    if is_coreferee_value(doc.user_data.get(_COREFEREE_KEY)):
        prefixes.add(COREFEREE_EXTENSION)
    return prefixes


def _decode_doc(doc: Doc, location: str, prefix: str | None) -> Document:
    details = _get_details(doc)
    keys = _TEXT_KEYS + (_CHAIN_KEYS if prefix and details.get("prefix") == prefix else ())
    text = doc.text
    # `add_clusters` stores the exact offsets of mentions that cut a token, and the document's id.
    source = read_source(doc, text, prefix or GOLD_PREFIX)
    record = {} if source is None else to_record(source)
    if prefix is None:
        record = {key: record[key] for key in _TEXT_KEYS if key in record}
    record |= {"id": doc.user_data.get("id", record.get("id")), "text": text}
    record |= {key: details[key] for key in keys if key in details}
    if (complete := get_stated_completeness(doc)) is not None:
        record["complete"] = complete
    if prefix == SYSTEM_PREFIX and doc.user_data.get(_EXTENSION):
        record["clusters"] = doc.user_data[_EXTENSION]
    if prefix == COREFEREE_EXTENSION and is_coreferee_value(doc.user_data.get(_COREFEREE_KEY)):
        record["clusters"] = convert_coreferee_chains(doc.user_data[_COREFEREE_KEY], doc)
    reader = RecordReader(record, location)
    document = reader.read_document()
    add_words_from(document, doc)
    if not document.clusters:
        add_chains_from(document, doc, prefix)
        document.annotation = document.annotation.with_heads(reader.read_heads())
    return normalize_chains(document)


def _choose_prefix(
    present: set[str], has_results: bool, file: str, system: bool, prefix: str | None
) -> str | None:
    """Return the span groups to read, or None for stored results. A system's come before gold."""
    listed = ", ".join(sorted(present)) or "none"
    if prefix is not None:
        if prefix not in present:
            raise CorpusError(f"{file} has no span groups {prefix}_N. Its prefixes: {listed}.")
        return prefix
    if not system and GOLD_PREFIX in present:
        return GOLD_PREFIX
    others = {name for name in present - {GOLD_PREFIX} if not name.startswith(DISPLACED_PREFIX)}
    if (system or not others) and has_results:
        return None
    if SYSTEM_PREFIX in others:
        # spacy-experimental writes heads beside its chains.
        others.discard("coref_head_clusters")
    if len(others) > 1:
        raise CorpusError(
            f"{file} has chains under several prefixes ({listed}). Name one with "
            f"--{'system' if system else 'gold'}-prefix (in convert, --prefix)."
        )
    return next(iter(others or present), SYSTEM_PREFIX)


def write(documents: Iterable[Document], prefix: str | None = None) -> Iterator[bytes]:
    """Yield the DocBin as one compressed block, after the last document is added."""
    docs, vocab = DocBin(store_user_data=True), Vocab()
    for document in documents:
        groups = prefix or (GOLD_PREFIX if document.links is None else SYSTEM_PREFIX)
        doc = _copy_original(document, groups)
        if doc is None:
            doc = to_doc(document, vocab, syntax=document.syntax is not None)
            add_clusters(doc, document, groups)
        record = to_record(document)
        details = {key: record[key] for key in _TEXT_KEYS + _CHAIN_KEYS if key in record}
        doc.user_data[DETAILS_KEY] = {**details, "prefix": groups}
        if isinstance(doc.user_data.get("complete"), bool):
            doc.user_data["complete"] = document.complete
        docs.add(doc)
    yield docs.to_bytes()


def _copy_original(document: Document, prefix: str) -> Doc | None:
    """Return a copy of the Doc that was read, with the document's chains under `prefix`.

    Return None if there is no such Doc, or the document now has another text or other tokens.
    """
    if not isinstance(document.original, Doc) or document.original.text != document.text:
        return None
    baseline = Document(document.id, document.text)
    add_words_from(baseline, document.original)
    if baseline.tokens != document.tokens:
        return None
    doc = document.original.copy()
    if baseline.speakers != document.speakers:
        add_speakers(doc, document)
    add_chains_from(baseline, doc, prefix)
    is_unchanged = baseline.clusters == document.clusters and not baseline.repairs
    if is_unchanged and baseline.entity_types == document.entity_types:
        return doc
    if document.chain_source is None or document.chain_source.name != prefix:
        displaced_prefix = DISPLACED_PREFIX + prefix
        while read_span_groups(doc, displaced_prefix):
            displaced_prefix = DISPLACED_PREFIX + displaced_prefix
        for number, group in enumerate(read_span_groups(doc, prefix), 1):
            doc.spans[f"{displaced_prefix}_{number}"] = group
    add_clusters(doc, document, prefix)
    return doc

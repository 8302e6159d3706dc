"""The chains in a Doc's span groups, as the `Document` that a file would give."""

import warnings
from zlib import crc32

from spacy.tokens import Doc

from ..corpora import Document, describe_repairs
from ..corpora.chains import normalize_chains
from ..corpora.doc_gold import read_source
from ..corpora.docbin import DETAILS_KEY, get_stated_completeness
from ..corpora.docs import add_chains_from
from ..corpora.records import ID_KEYS
from ..templating import shorten_text

_ID_TEXT_WIDTH = 30


def read_span_document(doc: Doc, text: str, prefix: str) -> Document:
    """Return the chains of the span groups `<prefix>_N`. `text` is `doc.text`."""
    document = read_source(doc, text, prefix) or Document("", text)
    details = doc.user_data.get(DETAILS_KEY)
    details = details if isinstance(details, dict) else {}
    ids = (*map(doc.user_data.get, ID_KEYS), details.get("id"), document.id)
    # The checksum distinguishes equal errors in different Docs.
    default_id = f"{shorten_text(text, _ID_TEXT_WIDTH)} ({crc32(text.encode()):08x})"
    document.id = str(next((value for value in ids if value not in (None, "")), default_id))
    document.genre = details.get("genre", document.genre)
    if (complete := get_stated_completeness(doc)) is not None:
        document.set_completeness(complete)
        document.completeness_detected = not complete and bool(details.get("completeness_detected"))
    if document.clusters:
        return document
    add_chains_from(document, doc, prefix)
    # An empty span group needs no warning.
    document.repairs.clear()
    document = normalize_chains(document)
    for line in describe_repairs([document]):
        warnings.warn(f"In the span groups '{prefix}_N': {line}", stacklevel=2)
    return document

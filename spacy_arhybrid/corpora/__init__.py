"""Coreference files: one reader and one writer for each format, all to and from `Document`."""

from . import public
from .brat import write as write_brat
from .docs import Unaligned, add_clusters, add_speakers, from_doc, to_doc
from .document import CorpusError, Document, GapQuestion, LinkRow, Offsets, Syntax, describe_repairs
from .formats import Format, read, read_system, write
from .pairing import pair_documents, pairing_notes
from .parsing import Parsed, parse, with_syntax
from .records import to_record
from .review import find_uncorrected, mark_as_prediction, sort_by_confidence

__all__ = [
    "CorpusError",
    "Document",
    "Format",
    "GapQuestion",
    "LinkRow",
    "Offsets",
    "Parsed",
    "Syntax",
    "Unaligned",
    "add_clusters",
    "add_speakers",
    "describe_repairs",
    "find_uncorrected",
    "from_doc",
    "mark_as_prediction",
    "pair_documents",
    "pairing_notes",
    "parse",
    "public",
    "read",
    "read_system",
    "sort_by_confidence",
    "to_doc",
    "to_record",
    "with_syntax",
    "write",
    "write_brat",
]

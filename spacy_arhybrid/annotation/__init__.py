"""Mentions, links and entities, and how they are kept on a Doc.

mentions, links  the columns of an annotation
annotation       `Annotation`, which members, selectors, files and gold all use
decoder          from candidate links to consistent chains
objects          `Link`, which users read from a Doc
records          any data with character offsets, kept so that it survives what spaCy does to a Doc
layers           one component's annotations, as a record; `migration` reads older ones
resolution       all the layers of a Doc, combined once and cached; see also `retokenization`
singletons       the mentions that get a chain without a link
span_groups      chains in `doc.spans`
"""

from .annotation import Annotation, concatenate_annotations
from .decoder import decode_links, merge_annotations
from .layers import Layer, LayerHeader, Role, read_layers, write_layers
from .links import NO_REFERENT, LinkRow, Links
from .mentions import MentionKind, Mentions, Offsets
from .objects import get_span
from .records import (
    Record,
    clear_cached_views,
    compute_fingerprint,
    read_records,
    remove_records,
    write_record,
)
from .resolution import Resolution, read_resolution
from .singletons import write_singleton_candidates
from .span_groups import read_span_groups, write_span_groups

__all__ = [
    "NO_REFERENT",
    "Annotation",
    "Layer",
    "LayerHeader",
    "LinkRow",
    "Links",
    "MentionKind",
    "Mentions",
    "Offsets",
    "Record",
    "Resolution",
    "Role",
    "clear_cached_views",
    "compute_fingerprint",
    "concatenate_annotations",
    "decode_links",
    "get_span",
    "merge_annotations",
    "read_layers",
    "read_records",
    "read_resolution",
    "read_span_groups",
    "remove_records",
    "write_layers",
    "write_record",
    "write_singleton_candidates",
    "write_span_groups",
]

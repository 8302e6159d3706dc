"""Reads the records that earlier format versions stored on Docs."""

from dataclasses import replace
from typing import Any

from .links import NO_REFERENT
from .mentions import UNKNOWN, MentionKind
from .records import Record

_NOMINAL_KINDS = [MentionKind.PARTICIPANT, MentionKind.NOUN, MentionKind.NAME]


def migrate_links_record(record: Record) -> Record:
    """Return the record in the current format. Version 1 stored no heads."""
    if record.version > 1:
        return record
    data = record.data
    unknown_heads = [UNKNOWN] * len(record.spans)
    mentions = {
        "head_start": unknown_heads,
        "head_end": unknown_heads,
        "kind": data["kinds"],
        "name_rank": data["merits"],
    }
    layers = list(map(_migrate_layer, data["layers"]))
    return replace(record, data={"mentions": mentions, "layers": layers})


def _migrate_layer(layer: dict[str, Any]) -> dict[str, Any]:
    confidence = layer["confidence"] or [None] * len(layer["anaphor"])
    non_referential = sorted(set(layer["non_referential"]).difference(layer["anaphor"]))
    count = len(non_referential)
    is_nominal = layer["factory"] == "nominal_resolver"
    return layer | {
        "anaphor_kinds": _NOMINAL_KINDS if is_nominal else [MentionKind.THIRD_PERSON],
        "is_external": layer["factory"] == "external_resolver",
        "anaphor": [*layer["anaphor"], *non_referential],
        "antecedent": [*layer["antecedent"], *[NO_REFERENT] * count],
        "confidence": [*confidence, *[None] * count],
        "explanation": [*layer["explanation"], *[""] * count],
    }

"""The data behind the report's interactive tabs. `static/records.js` reads it.

A corpus has tens of thousands of errors for each system, so an error is a short row of offsets
and of indices into shared lists, and the browser renders only the visible ones.
"""

import gzip
import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable
from itertools import islice
from typing import Any

from ..analysis.document import AnalyzedDocument
from ..analysis.error_tables import OVERLAP_DEFINITIONS
from ..analysis.errors import CATEGORIES, CAUSES, KIND_DEFINITIONS, Error, get_offsets
from ..analysis.result import Analysis
from ..annotation import Offsets, decode_links
from ..templating import shorten_text
from .view import Flag, View


class _Interner(dict[Any, int]):
    """Assigns each new value the next index."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = index = len(self)
        return index


def build_payload(analysis: Analysis) -> dict[str, Any]:
    systems = {name: index for index, name in enumerate(analysis.systems)}
    keys, traits, strings = _Interner(), _Interner(), _Interner()
    # These have the custom categories, which a document's errors lack.
    remaining = iter(analysis.errors)
    by_document = [(d, list(islice(remaining, len(d.errors)))) for d in analysis.documents]
    rows = [
        (
            systems[error.system],
            index,
            keys[error.key],
            traits[_list_traits(error)],
            *map(get_offsets, (error.anaphor, error.antecedent, error.expected)),
            _encode_reasons(error, strings),
            *_encode_parts(error),
        )
        for index, (_, errors) in enumerate(by_document)
        for error in errors
    ]
    trait_dicts = [dict(pairs) for pairs in traits]
    return {
        "systems": analysis.systems,
        "levels": {level: _describe_level(level, analysis, trait_dicts) for level in CATEGORIES},
        "documents": [
            {
                "id": document.id,
                "text": document.gold.text,
                "views": _encode_views(document, analysis.systems, errors),
            }
            for document, errors in by_document
        ],
        "errors": rows,
        "traits": trait_dicts,
        "strings": list(strings),
        "causes": CAUSES,
        "kinds": KIND_DEFINITIONS,
        "overlaps": OVERLAP_DEFINITIONS,
    }


def _list_traits(error: Error) -> tuple[tuple[str, str], ...]:
    values = {**error.categories, "level": error.level, "kind": error.kind, "cause": error.cause}
    return tuple((name, str(value)) for name, value in values.items() if value is not None)


def _encode_reasons(error: Error, strings: _Interner) -> tuple[Any, ...]:
    proposals = [
        (
            strings[proposal.member],
            get_offsets(proposal.antecedent),
            int(proposal.right),
            _round_confidence(proposal.confidence),
            strings[proposal.explanation],
            strings[proposal.cause or ""],
        )
        for proposal in error.proposals
    ]
    return _round_confidence(error.confidence), strings[error.explanation], error.misled, proposals


def _encode_parts(error: Error) -> list[Any]:
    """Return a last value for the row of an error with a split antecedent, or else nothing."""
    parts = [list(map(get_offsets, p)) for p in (error.antecedent_parts, error.expected_parts)]
    return [parts] if any(parts) else []


def _round_confidence(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)


def _describe_level(
    level: str, analysis: Analysis, traits: list[dict[str, str]]
) -> dict[str, list[str]]:
    """Return the systems evaluated at `level`, and its categories, including custom ones."""
    used = dict.fromkeys(name for trait in traits if trait["level"] == level for name in trait)
    names = dict.fromkeys((*CATEGORIES[level], *used))
    return {
        "systems": analysis.get_systems(level),
        "categories": [n for n in names if n in used and n not in ("level", "kind", "cause")],
    }


def _encode_views(document: AnalyzedDocument, systems: list[str], errors: list[Error]) -> str:
    """Return the gold's and each system's view, compressed together as they share the text."""
    flags: dict[str, dict[Offsets, Flag]] = defaultdict(dict)
    for error in errors:
        if error.level == "pronoun":
            anaphor = error.anaphor.start_char, error.anaphor.end_char
            flags[error.system][anaphor] = _build_flag(error)
    splits = document.gold.split_antecedents
    gold_links = [row for row in document.gold.annotation.rows if row.anaphor in splits]
    gold = View(document.gold.text, document.gold.clusters, gold_links)
    views = [gold.render()]
    for system in systems:
        output = document.systems[system]
        mentions, links = output.annotation.mentions, output.annotation.links
        chains = output.clusters or decode_links(mentions, [links]).sorted_clusters
        views.append(View(gold.text, chains, output.annotation.rows, flags[system]).render(gold))
    return b64encode(gzip.compress(json.dumps(views).encode(), compresslevel=4, mtime=0)).decode()


def _build_flag(error: Error) -> Flag:
    phrases = error.expected_parts or filter(None, [error.expected])
    expected = " + ".join(f"“{shorten_text(p.text)}”" for p in phrases) or "no antecedent"
    cause = f" Cause: {CAUSES[error.cause]}." if error.cause else ""
    return Flag("error", f"{error.kind.capitalize()}: expected {expected}.{cause}")

"""Versioned plain data in `doc.user_data`, with character offsets that stay valid.

A record has the kind of key that spaCy gives to an extension of the token at character 0.
`Doc.from_docs` and `Span.as_doc` shift such keys, so offsets that are relative to the key move with
the text. Checksums determine which parts of the text remain.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, MORPH, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc

from .mentions import Offsets
from .text import get_text

FORMAT_VERSION = 2

type _Key = tuple[str, str, int, None]

_FINGERPRINT_ATTRIBUTES: list[int | str] = [
    ORTH,
    SPACY,
    TAG,
    POS,
    MORPH,
    LEMMA,
    HEAD,
    DEP,
    ENT_IOB,
    ENT_TYPE,
]


@dataclass(frozen=True)
class Record:
    """One component's stored data, with its spans at their current offsets in the Doc."""

    name: str
    version: int
    data: Any
    # None for a span whose text is no longer in the Doc.
    spans: Sequence[Offsets | None]
    # Whether the Doc still contains the record's whole text.
    is_intact: bool
    # Whether the Doc's tokens and parse are unchanged since the record was written.
    is_current: bool


def compute_fingerprint(doc: Doc) -> int:
    """Return a checksum of the Doc's tokens, tags, parse and entities."""
    return crc32(doc.to_array(_FINGERPRINT_ATTRIBUTES).tobytes())


def write_record(
    doc: Doc, topic: str, name: str, starts: list[int], ends: list[int], data: Any
) -> None:
    """Store `data`, replacing any record with this `topic` and `name`.

    `data` must be serializable with msgpack, which may turn lists into tuples. It holds no offsets:
    it refers to spans by their index in `starts` and `ends`.
    """
    remove_records(doc, topic, name)
    text = get_text(doc)
    checksum = crc32(text.encode())
    # With the checksum in the key, records of different texts never overwrite each other.
    _get_user_data(doc)["._.", f"{_build_key_prefix(topic)}{name}/{checksum:08x}", 0, None] = {
        "version": FORMAT_VERSION,
        "order": 1 + max((value["order"] for _, _, value in _find_entries(doc, topic)), default=0),
        "length": len(text),
        "checksum": checksum,
        "fingerprint": compute_fingerprint(doc),
        "starts": starts,
        "ends": ends,
        "checksums": [crc32(text[a:b].encode()) for a, b in zip(starts, ends, strict=True)],
        "data": data,
    }


def remove_records(doc: Doc, topic: str, name: str) -> None:
    """Remove what the component `name` stored on this topic."""
    for key, component_name in _list_keys(doc, topic):
        if component_name == name:
            del _get_user_data(doc)[key]
    clear_cached_views(doc)


def has_records(doc: Doc) -> bool:
    """Return whether any component has stored results on `doc`."""
    return bool(_list_keys(doc, None))


def clear_cached_views(doc: Doc) -> None:
    """Invalidate the results of `get_cached_view` for `doc`."""
    _views.pop(doc, None)


def read_records(doc: Doc, topic: str) -> list[Record]:
    """Return the records on `topic`, oldest first. A joined Doc has several for one name."""
    entries = list(_find_entries(doc, topic))
    if not entries:
        return []
    current_text = _CurrentText(doc)
    with report_damage():
        key, name, value = entries[0]
        # The usual case: one component, and a Doc that has not changed.
        if len(entries) == 1 and current_text.is_current(value, key[2]):
            return [
                Record(name, value["version"], value["data"], _shift_spans(value, 0), True, True)
            ]
        entries.sort(key=lambda item: (item[2]["order"], item[0][2]))
        intact_flags = [current_text.contains_text(value, key[2]) for key, _, value in entries]
        # The record of a slice must not apply to another text that it was joined to.
        covered_ranges: dict[str, list[Offsets]] = {}
        for (key, name, value), is_intact in zip(entries, intact_flags, strict=True):
            if is_intact:
                covered_ranges.setdefault(name, []).append((key[2], key[2] + value["length"]))
        return [
            Record(
                name,
                value["version"],
                value["data"],
                _shift_spans(value, key[2])
                if is_intact
                else current_text.find_remaining_spans(value, key[2], covered_ranges.get(name, [])),
                is_intact,
                current_text.is_current(value, key[2]),
            )
            for (key, name, value), is_intact in zip(entries, intact_flags, strict=True)
        ]


def get_cached_view[View](doc: Doc, topic: str, build: Callable[[Doc], View]) -> View:
    """Return `build(doc)`, cached until the Doc's records on `topic`, or its tokens, change.

    The result must hold no Span or Token, which would prevent the Doc's garbage collection.
    """
    views = _views.get(doc)
    if views is None:
        views = _views[doc] = {}
    data: dict[Any, Any] = doc.user_data
    if topic in views:
        length, data_id, key, value, view = views[topic]
        if length == len(doc) and data_id == id(data) and data.get(key) is value:
            return view
    keys = _list_keys(doc, topic)
    key = keys[0][0] if keys else None
    view = build(doc)
    views[topic] = len(doc), id(data), key, data.get(key), view
    return view


class report_damage:
    """Convert an exception from decoding a record to a ValueError that names the cause."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, (LookupError, TypeError, ValueError)):
            raise _build_damage_error(repr(error)) from error


_views: WeakKeyDictionary[Doc, dict[str, Any]] = WeakKeyDictionary()


class _CurrentText:
    """Compares records with a Doc. `doc.text` is slow to build, so it is computed lazily."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.fingerprint = compute_fingerprint(doc)

    @cached_property
    def text(self) -> str:
        return get_text(self.doc)

    def is_current(self, value: dict[str, Any], origin: int) -> bool:
        return origin == 0 and value["fingerprint"] == self.fingerprint

    def contains_text(self, value: dict[str, Any], origin: int) -> bool:
        return self.is_current(value, origin) or self.matches_checksum(
            origin, origin + value["length"], value["checksum"]
        )

    def matches_checksum(self, start: int, end: int, checksum: int) -> bool:
        return (
            0 <= start <= end <= len(self.text) and crc32(self.text[start:end].encode()) == checksum
        )

    def find_remaining_spans(
        self, value: dict[str, Any], origin: int, covered_ranges: list[Offsets]
    ) -> list[Offsets | None]:
        return [
            (start, end)
            if self.matches_checksum(start, end, checksum)
            and not any(a <= start < b for a, b in covered_ranges)
            else None
            for (start, end), checksum in zip(
                _shift_spans(value, origin), value["checksums"], strict=True
            )
        ]


def _shift_spans(value: dict[str, Any], origin: int) -> list[Offsets]:
    starts, ends = value["starts"], value["ends"]
    if starts and (min(starts) < 0 or max(ends) > value["length"]):
        raise ValueError("offsets outside the text")
    spans = list(zip(starts, ends, strict=True))
    return [(start + origin, end + origin) for start, end in spans] if origin else spans


def _get_user_data(doc: Doc) -> dict[Any, Any]:
    """Return `doc.user_data` untyped: spaCy's stubs omit the tuple keys of extensions."""
    return doc.user_data


def _build_key_prefix(topic: str | None) -> str:
    return f"spacy_arhybrid/{topic}/" if topic else "spacy_arhybrid/"


def _list_keys(doc: Doc, topic: str | None) -> list[tuple[_Key, str]]:
    """Return the key and the component name of each record on `topic`, or on any if None."""
    prefix = _build_key_prefix(topic)
    return [
        (key, key[1][len(prefix) :].rpartition("/")[0])
        for key in _get_user_data(doc)
        if type(key) is tuple and len(key) == 4 and str(key[1]).startswith(prefix)
    ]


def _find_entries(doc: Doc, topic: str) -> Iterator[tuple[_Key, str, dict[str, Any]]]:
    for key, name in _list_keys(doc, topic):
        value = _get_user_data(doc)[key]
        version = value.get("version") if isinstance(value, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(
                f"The annotations of '{name}' on this Doc have format version {version}, and this "
                f"spacy_arhybrid reads versions up to {FORMAT_VERSION}. Upgrade spacy_arhybrid, "
                "or process the text again."
            )
        if version not in range(1, FORMAT_VERSION + 1) or not isinstance(value.get("order"), int):
            raise _build_damage_error(f"the record of '{name}' has no valid header")
        yield key, name, value


def _build_damage_error(detail: str) -> ValueError:
    return ValueError(
        f"The spacy_arhybrid annotations on this Doc are damaged ({detail}). "
        "Process the text again."
    )

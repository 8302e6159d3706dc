"""From a brat `.ann` file and its companion files to a document."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from ..chains import normalize_chains, trim_whitespace
from ..decoding import read_text
from ..document import CorpusError, Document, Offsets
from ..files import strip_compression_suffix
from ..jsonl import read_records
from ..limits import check_mention_depth
from ..records import RecordReader
from ..review import REVIEWED_DIGEST

ANNOTATION_SUFFIX, TEXT_SUFFIX, METADATA_SUFFIX = ".ann", ".txt", ".meta"
METADATA_KEYS = (
    "id", "genre", "part", "complete", "completeness_detected", "speaker_turns",
    "prediction_digest",
)  # fmt: skip
# The type of a mention whose entity type is unknown.
DEFAULT_TYPE = "Mention"
SPLIT_TYPE = "SplitAntecedent"
# On any mention, this attribute approves the whole document.
REVIEWED_ATTRIBUTE = "Reviewed"

_CONFIGURATION_FILES = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_COREFERENCE_TYPE = re.compile(r"(?i)co-?ref|anaphor|cataphor|ident|equiv|alias")
_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_REVIEWED_LINE = re.compile(rf"(?m)^[AM]\d+[ \t]+{REVIEWED_ATTRIBUTE}[ \t]+T")
# Events, attributes, modifications, normalizations and notes.
_IGNORED_ID = re.compile(r"[EAMN]\d|#")


class _TextBound(NamedTuple):
    type: str
    fragments: list[Offsets]
    text: str
    location: str


class _Relation(NamedTuple):
    type: str
    argument_ids: list[str]
    location: str


def list_companion_files(path: Path) -> list[Path]:
    """Return the text and metadata paths of the `.ann` file at `path`, which may not exist."""
    return [strip_compression_suffix(path).with_suffix(s) for s in (TEXT_SUFFIX, METADATA_SUFFIX)]


def is_companion_file(path: Path) -> bool:
    """Return whether `path` configures brat, or is read together with an `.ann` file."""
    if path.suffix in (TEXT_SUFFIX, METADATA_SUFFIX):
        return path.with_suffix(ANNOTATION_SUFFIX).is_file()
    return path.name in _CONFIGURATION_FILES


def read(path: Path, encoding: str, option: str) -> Document:
    """Read the `.ann` file at `path`. `option` is the one that a decoding error recommends."""
    text_path, metadata_path = list_companion_files(path)
    if not text_path.is_file():
        raise CorpusError(f"{path}: brat annotations need their text, and {text_path} is missing.")
    record: dict[str, object] = {}
    if metadata_path.is_file():
        for _, metadata in read_records(read_text(metadata_path), str(metadata_path)):
            record |= {key: metadata[key] for key in METADATA_KEYS if key in metadata}
    content = read_text(path, encoding, option)
    text = read_text(text_path, encoding, option, verbatim=True)
    document = parse(content, text, str(path), record)
    if not content.strip() and not record:
        # brat needs an empty file for each text that is still to be annotated.
        document.set_completeness(False)
        document.add_repair("a document without annotations is partial gold")
    return document


def parse(content: str, text: str, file: str, metadata: dict[str, object]) -> Document:
    """Return the document with the annotations `content` on `text`."""
    text_bounds, relations = _parse_lines(content, file)
    check_mention_depth([f for bound in text_bounds.values() for f in bound.fragments], file)
    text = _choose_text(text, list(text_bounds.values()))
    document = RecordReader({**metadata, "text": text}, file).read_document()
    if _REVIEWED_LINE.search(content):
        document.prediction_digest = REVIEWED_DIGEST
    mentions = {}
    for annotation_id, text_bound in text_bounds.items():
        pieces = _merge_fragments(text, text_bound.fragments)
        if not pieces:
            document.add_repair("a mention without words was left out", text_bound.location)
            continue
        mention = mentions[annotation_id] = pieces[0][0], pieces[-1][1]
        if len(pieces) > 1:
            document.pieces[mention] = tuple(pieces)
        if text_bound.type != DEFAULT_TYPE:
            document.entity_types.setdefault(mention, text_bound.type)
    edges: list[tuple[Offsets, Offsets]] = []
    parts: dict[Offsets, set[Offsets]] = {}
    for relation in relations:
        if relation.type != SPLIT_TYPE and not _COREFERENCE_TYPE.match(relation.type):
            document.add_repair(f"a {relation.type!r:.40} relation was ignored", relation.location)
        elif not mentions.keys() >= set(relation.argument_ids):
            document.add_repair("a relation to no mention was ignored", relation.location)
        else:
            first, *others = (mentions[argument_id] for argument_id in relation.argument_ids)
            if relation.type == SPLIT_TYPE:
                parts.setdefault(first, set()).update(set(others) - {first})
            else:
                edges += [(first, other) for other in others]
    splits = {anaphor: sorted(spans) for anaphor, spans in parts.items() if len(spans) > 1}
    for anaphor in sorted(parts.keys() - splits.keys()):
        location = f"{file}, {document.get_text(anaphor)!r:.80}"
        document.add_repair(f"a {SPLIT_TYPE} with one part was ignored", location)
    document.set_annotation(_find_chains(sorted(set(mentions.values())), edges), None, None, splits)
    return normalize_chains(document)


def _parse_lines(content: str, file: str) -> tuple[dict[str, _TextBound], list[_Relation]]:
    text_bounds: dict[str, _TextBound] = {}
    relations = []
    for number, line in enumerate(map(str.strip, content.split("\n")), 1):
        if not line or _IGNORED_ID.match(line):
            continue
        location = f"{file}:{number}"
        if match := _TEXT_BOUND.fullmatch(line):
            if match[1] in text_bounds:
                raise CorpusError(f"{location}: the id {match[1]!r:.40} is used twice.")
            pairs = (fragment.split() for fragment in match[3].split(";"))
            fragments = [(int(start), int(end)) for start, end in pairs]
            text_bounds[match[1]] = _TextBound(match[2], fragments, match[4] or "", location)
        elif line[0] in "R*" and len(fields := line.split()) > 3:
            # A relation's arguments have roles, as in "Arg1:T2", and an equivalence's have none.
            argument_ids = [field.rpartition(":")[2] for field in fields[2:]]
            relations.append(_Relation(fields[1], argument_ids, location))
        else:
            raise CorpusError(
                f"{location}: expected brat standoff, such as 'T1<tab>Mention 0 3<tab>Ann' or "
                f"'R1<tab>Coreference Arg1:T2 Arg2:T1', and found {line!r:.60}."
            )
    return text_bounds, relations


def _choose_text(text: str, text_bounds: list[_TextBound]) -> str:
    """Return the form of `text` that the offsets fit.

    brat counts every character, but an editor may since have changed line ends or added a BOM.
    """
    without_bom = text.removeprefix("\ufeff")
    normalized = without_bom.replace("\r\n", "\n")
    for candidate in dict.fromkeys((text, without_bom, normalized)):
        if next(_find_mismatches(candidate, text_bounds), None) is None:
            return candidate
    text_bound = next(_find_mismatches(text, text_bounds))
    start, end = text_bound.fragments[0][0], text_bound.fragments[-1][1]
    raise CorpusError(
        f"{text_bound.location}: the annotation has {text_bound.text!r:.60} at {start}-{end}, "
        f"where the text has {text[start:end]!r:.60}. Restore the text that was annotated."
    )


def _find_mismatches(text: str, text_bounds: list[_TextBound]) -> Iterator[_TextBound]:
    for text_bound in text_bounds:
        fragments, expected = text_bound.fragments, text_bound.text.split()
        if any(not start <= end <= len(text) for start, end in fragments) or (
            expected and " ".join(text[start:end] for start, end in fragments).split() != expected
        ):
            yield text_bound


def _merge_fragments(text: str, fragments: list[Offsets]) -> list[Offsets]:
    """Join fragments that only white space separates, as brat splits a span at each line end."""
    pieces: list[Offsets] = []
    for start, end in sorted(trim_whitespace(text, fragment) for fragment in fragments):
        if start == end:
            continue
        if pieces and not text[pieces[-1][1] : start].strip():
            pieces[-1] = pieces[-1][0], max(pieces[-1][1], end)
        else:
            pieces.append((start, end))
    return pieces


def _find_chains(
    mentions: list[Offsets], edges: list[tuple[Offsets, Offsets]]
) -> list[list[Offsets]]:
    if not edges:
        return [[mention] for mention in mentions]
    indices = {mention: index for index, mention in enumerate(mentions)}
    rows, columns = np.array([(indices[one], indices[other]) for one, other in edges]).T
    graph = coo_array((np.ones(len(edges)), (rows, columns)), shape=(len(mentions),) * 2)
    chains: dict[int, list[Offsets]] = {}
    for mention, label in zip(mentions, connected_components(graph, False)[1], strict=True):
        chains.setdefault(int(label), []).append(mention)
    return list(chains.values())

"""From documents to a directory that brat opens as a collection."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...files import open_atomically
from ..chains import trim_whitespace
from ..document import Document, Offsets
from ..jsonl import format_json_line
from ..records import to_record
from ..review import is_uncorrected, list_unresolved_pronouns, mark_as_prediction
from ..words import collapse_whitespace
from .reading import (
    ANNOTATION_SUFFIX,
    DEFAULT_TYPE,
    METADATA_KEYS,
    METADATA_SUFFIX,
    REVIEWED_ATTRIBUTE,
    SPLIT_TYPE,
    TEXT_SUFFIX,
)

# A link with a lower confidence gets a note, which brat highlights.
MAX_NOTED_CONFIDENCE = 0.8

_MAX_STEM_LENGTH = 60
# The characters that `str.splitlines` does not split at, which brat reads its files with.
_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_CONFIGURATION = f"""\
[entities]
{{types}}

[relations]
Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>
{SPLIT_TYPE}\tArg1:<ENTITY>, Arg2:<ENTITY>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
{REVIEWED_ATTRIBUTE}\tArg:<ENTITY>
"""


def write(documents: Iterable[Document], directory: str | Path, *, numbered: bool = False) -> None:
    """Write each document's three files, and `annotation.conf`, in `directory`.

    With `numbered`, file names start with the document's position, so that brat keeps the order.
    """
    types, used_stems = {DEFAULT_TYPE}, set[str]()
    for number, document in enumerate(documents, 1):
        stem = re.sub(r"[^\w-]", "_", document.id)[:_MAX_STEM_LENGTH] or "document"
        stem = f"{number:05}-{stem}" if numbered else stem
        # File systems may ignore letter case.
        while stem.casefold() in used_stems:
            stem += f"-{number}"
        used_stems.add(stem.casefold())
        record = to_record(mark_as_prediction(document) if is_uncorrected(document) else document)
        metadata = {key: record[key] for key in METADATA_KEYS if key in record}
        _write_file(Path(directory, stem + TEXT_SUFFIX), document.text)
        _write_file(Path(directory, stem + METADATA_SUFFIX), format_json_line(metadata))
        _write_file(Path(directory, stem + ANNOTATION_SUFFIX), "".join(_format_lines(document)))
        types.update(map(_format_type, document.entity_types.values()))
    configuration = _CONFIGURATION.format(types="\n".join(sorted(types)))
    _write_file(Path(directory, "annotation.conf"), configuration)


def _write_file(path: Path, content: str) -> None:
    with open_atomically(path) as stream:
        stream.write(content.encode())


def _format_type(entity_type: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", entity_type) or DEFAULT_TYPE


def _format_lines(document: Document) -> Iterator[str]:
    splits = [(m, part) for m, parts in document.split_antecedents.items() for part in parts]
    mentions = sorted({*document.mentions, *(mention for pair in splits for mention in pair)})
    ids = {mention: f"T{number}" for number, mention in enumerate(mentions, 1)}
    for mention, annotation_id in ids.items():
        fragments = list(_list_fragments(document, mention))
        entity_type = _format_type(document.entity_types.get(mention, ""))
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        text = " ".join(map(document.get_text, fragments))
        yield f"{annotation_id}\t{entity_type} {offsets}\t{text}\n"
    # The shortest arcs are the easiest to read and to move.
    relations = [("Coreference", *pair) for pair in document.annotation.previous_mentions.items()]
    relations += [(SPLIT_TYPE, *pair) for pair in splits]
    for number, (relation_type, anaphor, antecedent) in enumerate(relations, 1):
        yield f"R{number}\t{relation_type} Arg1:{ids[anaphor]} Arg2:{ids[antecedent]}\n"
    notes = {
        ids[link.anaphor]: collapse_whitespace(f"Confidence {confidence:.2f}. {link.explanation}")
        for link in document.links or ()
        if (confidence := link.confidence) is not None
        and confidence < MAX_NOTED_CONFIDENCE
        and link.anaphor in ids
    }
    notes |= {ids[pronoun]: "Unresolved." for pronoun in list_unresolved_pronouns(document)}
    for number, (annotation_id, note) in enumerate(notes.items(), 1):
        yield f"#{number}\tAnnotatorNotes {annotation_id}\t{note}\n"


def _list_fragments(document: Document, mention: Offsets) -> Iterator[Offsets]:
    for piece in document.pieces.get(mention, (mention,)):
        for line in _LINE.finditer(document.text, *piece):
            if not line[0].isspace():
                yield trim_whitespace(document.text, line.span())

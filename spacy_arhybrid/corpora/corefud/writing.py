"""From documents to the lines of a CoNLL-U file."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

lazy from conllu import Metadata, Token, TokenList

from ..document import Document, SourceLines
from ..source_lines import get_required_statement, get_source_lines, has_source_coreference
from ..speakers import list_token_speakers
from ..words import collapse_whitespace, get_sentence_ranges, tokenize_document
from .entities import DEFAULT_FIELDS, parse_field_names
from .labels import build_coreference_attributes
from .reading import FORMAT_NAME, split_columns
from .spaces import PARAGRAPH_BREAK, escape_whitespace

# The attributes that refer to entity ids, with Stanza's.
_COREFERENCE_ATTRIBUTES = ("Entity", "SplitAnte", "Split", "Bridge", "coref_chains")
_STATEMENT = re.compile(r"\s*#\s*(?:meta::)?complete\s*=(.*)")
_DECLARATION = re.compile(r"\s*#\s*global\.Entity\s*=(.*)")
_EMPTY_NODE = re.compile(r"\s*\d+\.\d+\s")
_ENTITY_ID = re.compile(r"\(([^-()|\[\s]+)")


def write(documents: Iterable[Document]) -> Iterator[str]:
    writer = _ConlluWriter()
    for index, document in enumerate(map(tokenize_document, documents)):
        if source := get_source_lines(document, FORMAT_NAME):
            yield writer.update_lines(document, source, is_first=index == 0)
        else:
            yield writer.format_document(document)


class _ConlluWriter:
    """The state of a file: CorefUD requires unique entity ids, and declarations carry over."""

    def __init__(self) -> None:
        self._sentence_numbers = count(1)
        self._entity_numbers = count(1)
        # The input file that each entity id came from; "" for a generated one.
        self._files_by_entity_id: dict[str, str] = {}
        self._declared_fields: str | None = None
        self._file_statement: str | None = None

    def _generate_entity_ids(self) -> Iterator[str]:
        for number in self._entity_numbers:
            if (entity_id := f"e{number}") not in self._files_by_entity_id:
                self._files_by_entity_id[entity_id] = ""
                yield entity_id

    def _get_statement(self, document: Document, source: SourceLines | None) -> str | None:
        return get_required_statement(document, source) or (self._file_statement and "true")

    def format_document(self, document: Document) -> str:
        tokens, text = document.tokens or [], document.text
        cells = build_coreference_attributes(document, DEFAULT_FIELDS, self._generate_entity_ids())
        speakers = list_token_speakers(document, "")
        self._declared_fields = DEFAULT_FIELDS
        header = {
            "global.Entity": DEFAULT_FIELDS,
            "meta::genre": collapse_whitespace(document.genre or ""),
            "meta::complete": self._get_statement(document, None),
        }
        blocks = [f"{_format_header(document)}\n"]
        blocks += [f"# {key} = {value}\n" for key, value in header.items() if value]
        for sentence in get_sentence_ranges(document):
            start, end = tokens[sentence[0]][0], tokens[sentence[-1]][1]
            if sentence[0] and text.count("\n", tokens[sentence[0] - 1][1], start) > 1:
                blocks.append("# newpar\n")
            metadata = Metadata(sent_id=str(next(self._sentence_numbers)))
            if speaker := next(filter(None, speakers[sentence.start : sentence.stop]), ""):
                metadata["speaker"] = collapse_whitespace(speaker)
            metadata["text"] = collapse_whitespace(text[start:end])
            rows = [
                Token(_format_row(document, sentence, row, cells.get(row, {}))) for row in sentence
            ]
            blocks.append(TokenList(rows, metadata).serialize())
        return "".join(blocks) + ("" if tokens else "\n")

    def update_lines(self, document: Document, source: SourceLines, *, is_first: bool) -> str:
        """Return the lines of `source`, with the document's coreference."""
        lines, fields = list(source.lines), source.entity_fields
        if not (fields and has_source_coreference(document, source) and self._reserve_ids(source)):
            fields = fields if fields and "eid" in parse_field_names(fields) else DEFAULT_FIELDS
            self._replace_coreference(lines, document, source, fields)
        assert fields is not None
        if source.header_index is None:
            lines.insert(0, _format_header(document))
        body_start = (source.header_index or 0) + 1
        if is_first:
            self._file_statement = _find_value(_STATEMENT, lines[:body_start])
        statement = self._get_statement(document, source)
        if statement != (_find_value(_STATEMENT, lines[body_start:]) or self._file_statement):
            lines[body_start:] = [line for line in lines[body_start:] if not _STATEMENT.match(line)]
            lines.insert(body_start, f"# meta::complete = {statement}")
        if fields != (_find_value(_DECLARATION, lines) or self._declared_fields):
            lines.insert(body_start, f"# global.Entity = {fields}")
            lines[body_start + 1 :] = [
                line for line in lines[body_start + 1 :] if not _DECLARATION.match(line)
            ]
        self._declared_fields = fields
        return "\n".join(lines) + ("\n\n" if lines[-1].strip() else "\n")

    def _reserve_ids(self, source: SourceLines) -> bool:
        """Reserve the entity ids of `source`. Return False if another file has used one."""
        if _has_local_ids(source.entity_fields or ""):
            return True
        file = source.document.source.rpartition(":")[0]
        values = (line.partition("Entity=")[2].partition("|")[0] for line in source.lines)
        entity_ids = {entity_id for value in values for entity_id in _ENTITY_ID.findall(value)}
        if any(self._files_by_entity_id.get(entity_id, file) != file for entity_id in entity_ids):
            return False
        self._files_by_entity_id |= dict.fromkeys(entity_ids, file)
        return True

    def _replace_coreference(
        self, lines: list[str], document: Document, source: SourceLines, fields: str
    ) -> None:
        empty_nodes = [index for index, line in enumerate(lines) if _EMPTY_NODE.match(line)]
        nodes = {line: n for n, line in enumerate(sorted([*source.word_indices, *empty_nodes]))}
        entity_ids = map(str, count(1)) if _has_local_ids(fields) else self._generate_entity_ids()
        attributes = build_coreference_attributes(
            document, fields, entity_ids, [nodes[index] for index in source.word_indices]
        )
        by_line = {source.word_indices[index]: values for index, values in attributes.items()}
        for index in nodes:
            lines[index] = _replace_attributes(lines[index], by_line.get(index, {}))


def _has_local_ids(fields: str) -> bool:
    """Return whether entity ids are unique only within a document, as GUM's are."""
    return "grp" in fields.lower().split("-")


def _format_header(document: Document) -> str:
    name = collapse_whitespace(document.id)
    return f"# newdoc id = {name}" if name else "# newdoc"


def _find_value(pattern: re.Pattern[str], lines: list[str]) -> str | None:
    """Return the value of the last comment in `lines` that matches `pattern`."""
    matches = filter(None, map(pattern.match, reversed(lines)))
    return next((match[1].strip() for match in matches), None)


def _replace_attributes(line: str, coreference: dict[str, str]) -> str:
    misc = split_columns(line.strip(), "")[-1]
    items = [] if misc == "_" else misc.split("|")
    kept = [item for item in items if item.partition("=")[0] not in _COREFERENCE_ATTRIBUTES]
    for name, value in coreference.items():
        # Treebanks order the attributes by name.
        index = next((n for n, item in enumerate(kept) if item.lower() > name.lower()), len(kept))
        kept.insert(index, f"{name}={value}")
    return line if kept == items else line.rstrip().removesuffix(misc) + ("|".join(kept) or "_")


def _format_row(
    document: Document, sentence: range, row: int, coreference: dict[str, str]
) -> dict[str, Any]:
    tokens, text, syntax = document.tokens or [], document.text, document.syntax
    start, end = tokens[row]
    is_last = row + 1 == len(tokens)
    after = text[end:] if is_last else text[end : tokens[row + 1][0]]
    implied = "" if is_last else " "
    if row == sentence[-1] and not is_last and after == PARAGRAPH_BREAK:
        implied = after
    misc = {
        **coreference,
        "SpaceAfter": "No" if implied and not after else "",
        "SpacesAfter": escape_whitespace(after) if after != implied else "",
        "SpacesBefore": escape_whitespace(text[:start]) if row == 0 else "",
    }
    lemma = pos = tag = morph = dep = ""
    head = None
    if syntax:
        columns = syntax.lemmas, syntax.pos, syntax.tags, syntax.morphs
        lemma, pos, tag, morph = (collapse_whitespace(column[row]) for column in columns)
        head_index = syntax.heads[row]
        head = head_index - sentence[0] + 1 if head_index != row and head_index in sentence else 0
        dep = (syntax.deps[row] or "dep") if head else "root"
    return {
        "id": row - sentence[0] + 1,
        "form": collapse_whitespace(text[start:end]),
        "lemma": lemma or None,
        "upos": pos or None,
        "xpos": tag or None,
        "feats": morph or None,
        "head": head,
        "deprel": dep or None,
        "deps": None,
        "misc": {key: value for key, value in misc.items() if value} or None,
    }

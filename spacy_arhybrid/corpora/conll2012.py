"""CoNLL-2012: a word on each line, with coreference brackets in the last column.

The word is the fourth column, or the last but one in the short layouts that GUM and many systems
write. Of the other columns, only the speaker is read.
"""

import re
from collections.abc import Iterable, Iterator

from .brackets import TYPED_ID, BracketReader, format_bracket_cells
from .chains import normalize_chains
from .completeness import apply_statement, parse_statement
from .document import CorpusError, Document, Offsets, SourceLines
from .escapes import escape_token, join_escaped_words
from .source_lines import (
    LineNumbers,
    attach_source_lines,
    get_required_statement,
    get_source_lines,
    has_source_coreference,
)
from .speakers import group_turns, list_token_speakers
from .words import PLACEHOLDER_WORD, collapse_whitespace, get_sentence_ranges, tokenize_document

FORMAT_NAME = "conll"
BEGIN = re.compile(r"#\s*begin document\b\s*(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_COMPLETE = re.compile(r"#\s*(?:meta::)?complete\s*=(.*)", re.IGNORECASE)
_TWO_COLUMN_ROW = re.compile(r"\S+\s+(?:[-_]|(?=\S*[()])(?=\S*\d)\S+)|#\S+\s+\d+")
_FIRST_WORD_ROW = re.compile(r"^[ \t]*[^#\s].*", re.MULTILINE)
_NAME_AND_PART = re.compile(
    r"\((.*)\)\s*+;?\s*+(?:part\s*(\d{1,9}))?|(.*?)(?:;\s*+(?:part\s*(\d{1,9}))?)?"
)
_BARE_NUMBER = re.compile(r"(?<![^|])\d+(?![^|])")
_NO_BRACKETS = ("-", "_")
# The fewest columns of the full layout: document, part, word number, word, coreference.
_FULL_WIDTH = 5
# The index of the speaker column, which the named entities and the coreference column follow.
_SPEAKER_COLUMN = 9


class _ConllBuilder:
    """The document that is being read."""

    def __init__(self, file: str, line: int, header: str | None, complete: str | None) -> None:
        self.file, self.line, self.complete = file, line, complete
        match = _NAME_AND_PART.fullmatch(header or "")
        assert match is not None
        self.name = match[1] or match[3] or ""
        self.part = int(match[2] or match[4] or 0)
        self.has_header = header is not None
        self.word_lines: list[int] = []
        self.bare_number_lines: list[int] = []
        self.words: list[str] = []
        self.speakers: list[str] = []
        self.sentence_starts: list[int] = []
        self.in_sentence = False
        self.brackets = BracketReader(file)

    def add_word(self, row: str, line: int) -> None:
        columns = _split_columns(row)
        if len(columns) < 2:
            raise CorpusError(f"{self.file}:{line}: expected a word and a coreference column.")
        word = columns[3] if len(columns) >= _FULL_WIDTH else columns[-2]
        if not self.in_sentence:
            self.sentence_starts.append(len(self.words))
            self.in_sentence = True
        if columns[-1] not in _NO_BRACKETS:
            cell, bare_count = _BARE_NUMBER.subn(r"(\g<0>)", columns[-1].replace(" ", "|"))
            self.bare_number_lines += [line] * bare_count
            self.brackets.read(cell, len(self.words), line)
        self.word_lines.append(line)
        self.words.append(word)
        self.speakers.append(columns[_SPEAKER_COLUMN] if len(columns) > _SPEAKER_COLUMN + 2 else "")

    def finish(self) -> tuple[Document, LineNumbers]:
        # A layout of document name and brackets alone has no word column.
        has_no_words = len(self.words) > 1 and set(self.words) == {self.name}
        words = [PLACEHOLDER_WORD] * len(self.words) if has_no_words else self.words
        text, tokens, escaped_words = join_escaped_words(words)
        document = Document(
            self.name,
            text,
            part=self.part,
            tokens=tokens,
            sentence_starts=self.sentence_starts,
            speakers=group_turns(tokens, self.speakers),
            source=f"{self.file}:{self.line}",
            escaped_words=escaped_words,
        )
        apply_statement(document, self.complete)
        chains: dict[str, list[Offsets]] = {}
        locations = {}
        for pair in self.brackets.finish():
            mention = tokens[pair.first][0], tokens[pair.last][1]
            chains.setdefault(pair.chain, []).append(mention)
            locations[mention] = f"{self.file}:{pair.line}"
            if typed := TYPED_ID.match(pair.label):
                document.entity_types.setdefault(mention, typed[1])
        document.set_annotation(list(chains.values()))
        for line in self.bare_number_lines:
            document.add_repair(
                "a chain number without brackets is a mention of one word", f"{self.file}:{line}"
            )
        numbers = LineNumbers(self.line, self.has_header, self.word_lines)
        return normalize_chains(document, locations), numbers


def _split_columns(row: str) -> list[str]:
    columns = [cell for column in row.split("\t") if (cell := column.strip(" "))]
    # Only between tabs can a word hold a space.
    if " " in columns[0] or (" " in columns[-1] and len(columns) < _FULL_WIDTH):
        return row.split()
    return columns


def read(content: str, file: str) -> list[Document]:
    documents = []
    builder = None
    # A statement between documents applies to all that follow it.
    complete = None
    first_row = _FIRST_WORD_ROW.search(content)
    has_two_columns = first_row is None or len(first_row[0].split()) == 2
    lines = content.split("\n")
    for line, raw in enumerate(lines, 1):
        row = raw.strip()
        if not row:
            if builder:
                builder.in_sentence = False
        elif (begin := BEGIN.match(row)) or _END.match(row):
            if builder:
                documents.append(builder.finish())
            builder = _ConllBuilder(file, line, begin[1], complete) if begin else None
        elif not _is_comment(row, builder.name if builder else "", has_two_columns):
            builder = builder or _ConllBuilder(file, line, None, complete)
            builder.add_word(row, line)
        elif statement := _COMPLETE.match(row):
            value = parse_statement(statement[1], f"{file}:{line}")
            if builder:
                builder.complete = value
            else:
                complete = value
    if builder:
        documents.append(builder.finish())
    _assign_part_ids([document for document, _ in documents])
    attach_source_lines(
        documents, lines, FORMAT_NAME, lambda row: row.startswith("#") and not _END.match(row)
    )
    return [document for document, _ in documents]


def _is_comment(row: str, document_name: str, has_two_columns: bool) -> bool:
    """Return whether `row` is a comment. A word or document name can also start with "#"."""
    if not row.startswith("#"):
        return False
    if has_two_columns:
        return not _TWO_COLUMN_ROW.fullmatch(row)
    return row.split()[0] != document_name


def _assign_part_ids(documents: list[Document]) -> None:
    """Call the parts of a document "name_0", "name_1" and so on, as neural systems do."""
    multipart_ids = {document.id for document in documents if document.part}
    for document in documents:
        if document.id in multipart_ids:
            document.id = f"{document.id}_{document.part}"
        else:
            document.part = None


def write(documents: Iterable[Document]) -> Iterator[str]:
    # The statement of completeness that is in force.
    statement = "true"
    for document in map(tokenize_document, documents):
        source = get_source_lines(document, FORMAT_NAME)
        lines = _update_lines(document, source) if source else _format_lines(document)
        required = get_required_statement(document, source) or "true"
        applied, remaining = _trace_statements(lines, statement)
        if applied != required:
            # The reference scorer would count a comment inside the document as a word.
            others = (line for line in lines if not _COMPLETE.match(line.strip()))
            lines, remaining = [f"# complete = {required}", *others], required
        statement = remaining
        yield "\n".join([*lines, ""])


def _trace_statements(lines: list[str], statement: str) -> tuple[str, str]:
    """Return the statements in force for the document in `lines`, and after it."""
    applied, is_inside = statement, False
    for row in map(str.strip, lines):
        if not row.startswith("#"):
            continue
        if BEGIN.match(row):
            applied, is_inside = statement, True
        elif _END.match(row):
            is_inside = False
        elif (match := _COMPLETE.match(row)) and is_inside:
            applied = match[1].strip().lower()
        elif match:
            statement = match[1].strip().lower()
    return applied, statement


def _format_cells(document: Document) -> dict[int, str]:
    """Return the coreference column of each token that has brackets."""
    labels = ((m, str(n), str(n)) for n, chain in enumerate(document.clusters) for m in chain)
    return {row: "|".join(cell) for row, cell in format_bracket_cells(document, labels).items()}


def _get_name(document: Document) -> str:
    name = collapse_whitespace(document.id)
    return name if document.part is None else name.removesuffix(f"_{document.part}")


def _format_header(document: Document) -> str:
    return f"#begin document ({_get_name(document)}); part {document.part or 0:03}"


def _format_lines(document: Document) -> list[str]:
    tokens, cells = document.tokens or [], _format_cells(document)
    name_and_part = re.sub(r"^#|^$|\s", "_", _get_name(document)) + f"\t{document.part or 0}"
    speakers = list_token_speakers(document)
    lines = [_format_header(document)]
    for sentence in get_sentence_ranges(document):
        for index, row in enumerate(sentence):
            word = collapse_whitespace(escape_token(document, tokens[row]))
            tag = (document.syntax and document.syntax.tags[row]) or "-"
            # Parse bit, lemma, frameset, sense, speaker and named entities.
            others = f"*\t-\t-\t-\t{'_'.join(speakers[row].split()) or '-'}\t*"
            lines.append(
                f"{name_and_part}\t{index}\t{word}\t{tag}\t{others}\t{cells.get(row, '-')}"
            )
        lines.append("")
    return [*lines, "#end document"]


def _update_lines(document: Document, source: SourceLines) -> list[str]:
    """Return the lines of `source`, with the document's chains in the last column."""
    lines = list(source.lines)
    if source.document.repairs or not has_source_coreference(document, source):
        rows = [_split_last_column(lines[index]) for index in source.word_indices]
        empty_cell = next((cell for _, cell in rows if cell in ("", *_NO_BRACKETS)), "-")
        cells = _format_cells(document)
        for row, index in enumerate(source.word_indices):
            lines[index] = rows[row][0] + cells.get(row, empty_cell)
    if source.header_index is None:
        lines.insert(source.word_indices[0], _format_header(document))
    last_index = max([source.header_index or 0, *source.word_indices[-1:]])
    if not any(_END.match(line.strip()) for line in lines[last_index:]):
        lines += [""] * bool(lines[-1].strip()) + ["#end document"]
    return lines


def _split_last_column(line: str) -> tuple[str, str]:
    """Return the line up to its coreference column, and that column."""
    columns = _split_columns(line.strip())
    # LitBank leaves the column empty after its last tab.
    if line.endswith("\t") and columns[-1] == "_" and len(columns) > _FULL_WIDTH:
        return line, ""
    return line.rstrip().removesuffix(columns[-1]), columns[-1]

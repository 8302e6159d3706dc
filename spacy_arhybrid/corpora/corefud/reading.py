"""From the lines of a CoNLL-U file to documents."""

from typing import NamedTuple

lazy from conllu import parser
lazy from conllu.exceptions import ParseException

from ..chains import normalize_chains
from ..completeness import apply_statement, format_statement, parse_statement
from ..document import CorpusError, Document, Offsets, Syntax
from ..source_lines import LineNumbers, attach_source_lines
from ..speakers import group_turns
from ..trees import find_cyclic_token
from .entities import EntityReader, convert_stanza_labels
from .spaces import PARAGRAPH_BREAK, unescape_whitespace
from .split_antecedents import parse_split_relations

FORMAT_NAME = "conllu"
COLUMN_COUNT = 10
Misc = dict[str, str | None]


class _SyntaxRow(NamedTuple):
    """One word's values of `Syntax`."""

    lemma: str
    pos: str
    tag: str
    morph: str
    head: int
    dep: str


class _ConlluBuilder:
    """The document that is being read."""

    def __init__(self, file: str, line: int, name: str | None, entity_fields: str | None) -> None:
        """`name` is None for a document without `# newdoc`."""
        self.file = file
        self._first_line, self._has_header = line, name is not None
        self.entity_fields = entity_fields
        self.document = Document(name or "", "", source=f"{file}:{line}")
        self.entities = EntityReader(file, entity_fields)
        self.nodes: list[Offsets | None] = []
        self.tokens: list[Offsets] = []
        self.lines: list[int] = []
        self.sentence_starts: list[int] = []
        self._syntax_rows: list[_SyntaxRow] = []
        self.has_trees = True
        self.new_paragraph = False
        # The current sentence's `# speaker`, and that of each word.
        self.speaker = ""
        self._speakers: list[str] = []
        self._text: list[str] = []
        self._length = 0
        # The white space before the next word, and whether the file spelled it out.
        self._space, self._is_space_explicit = "", False
        self._sentence_start = 0
        # A multi-word token whose words are still to come: its form, misc and number of words.
        self._open_token: tuple[str, Misc, int] | None = None
        self._words: list[str] = []
        self._word_nodes: list[int] = []

    def open_token(self, form: str, misc: Misc, words: int, line: int) -> None:
        self._check_no_open_token(line)
        if "Entity" in misc:
            raise CorpusError(
                f"{self.file}:{line}: Entity belongs on the words of a multi-word token."
            )
        self._open_token = form, misc, words

    def add_node(self, misc: Misc, line: int) -> None:
        if entity := misc.get("Entity"):
            self.entities.brackets.read(entity, len(self.nodes), line)
        if value := misc.get("SplitAnte"):
            location = f"{self.file}:{line}"
            self.entities.split_relations += parse_split_relations(value, len(self.nodes), location)
        self.nodes.append(None)

    def add_word(
        self, number: int, head: int | None, row: list[str], misc: Misc, line: int
    ) -> None:
        index = len(self.lines)
        if number != (expected_number := index - self._sentence_start + 1):
            raise CorpusError(
                f"{self.file}:{line}: word {number} stands where word {expected_number} "
                "should. A line is missing, or the blank line that ends a sentence."
            )
        if number == 1:
            self.sentence_starts.append(index)
        lemma, pos, tag, morph, _, dep = ["" if cell == "_" else cell for cell in row[2:8]]
        self.has_trees &= head is not None and bool(dep)
        head_index = self._sentence_start + head - 1 if head else index
        self._syntax_rows.append(_SyntaxRow(lemma, pos, tag, morph, head_index, dep))
        self.lines.append(line)
        self._speakers.append(self.speaker)
        self._words.append(row[1])
        self._word_nodes.append(len(self.nodes))
        self.add_node(misc, line)
        form, token_misc, count = self._open_token or (row[1], misc, 1)
        if len(self._words) == count:
            self._add_token(form, misc | token_misc)

    def _add_token(self, form: str, misc: Misc) -> None:
        if (
            self.tokens
            and not self._is_space_explicit
            and (self.new_paragraph or misc.get("NewPar"))
        ):
            self._space = PARAGRAPH_BREAK
        if before := unescape_whitespace(misc.get("SpacesBefore")):
            self._space = self._space * self._is_space_explicit + before
        self._text.append(self._space)
        self._length += len(self._space)
        for node, substring in zip(
            self._word_nodes, _split_multiword_token(form, self._words), strict=True
        ):
            self._text.append(substring)
            self.nodes[node] = token = self._length, self._length + len(substring)
            self.tokens.append(token)
            self._length += len(substring)
        explicit_space = unescape_whitespace(misc.get("SpacesAfter"))
        self._is_space_explicit = bool(explicit_space)
        self._space = explicit_space or ("" if misc.get("SpaceAfter") == "No" else " ")
        self._open_token, self._words, self._word_nodes, self.new_paragraph = None, [], [], False

    def _check_no_open_token(self, line: int) -> None:
        if self._open_token:
            raise CorpusError(
                f"{self.file}:{line}: the multi-word token {self._open_token[0]!r} lacks a word."
            )

    def end_sentence(self, line: int) -> None:
        self._check_no_open_token(line)
        for index in range(self._sentence_start, len(self.lines)):
            if not self._sentence_start <= self._syntax_rows[index].head < len(self.lines):
                raise CorpusError(
                    f"{self.file}:{self.lines[index]}: the HEAD is not a word of this sentence."
                )
        if self._sentence_start < len(self.lines):
            self._sentence_start, self.speaker = len(self.lines), ""

    def finish(self, line: int) -> tuple[Document, LineNumbers]:
        self.end_sentence(line)
        document = self.document
        document.text = "".join(self._text) + self._space * self._is_space_explicit
        document.tokens, document.sentence_starts = self.tokens, self.sentence_starts
        document.speakers = group_turns(self.tokens, self._speakers)
        if self.has_trees and self.tokens:
            document.syntax = Syntax._make(map(list, zip(*self._syntax_rows, strict=True)))
            if (cyclic_index := find_cyclic_token(document.syntax.heads)) is not None:
                location = f"{self.file}:{self.lines[cyclic_index]}"
                raise CorpusError(f"{location}: the HEADs above this word form a cycle.")
        numbers = LineNumbers(self._first_line, self._has_header, self.lines, self.entity_fields)
        return normalize_chains(document, self.entities.finish(document, self.nodes)), numbers


def _split_multiword_token(form: str, words: list[str]) -> list[str]:
    """Return a token's characters, shared out among its words: "won't" as "wo" and "n't"."""
    if len(form) < len(words) or " " in form:
        return words
    substrings = []
    for index in range(len(words) - 1, 0, -1):
        split_offset = max(len(form) - len(words[index]), index)
        form, substring = form[:split_offset], form[split_offset:]
        substrings.append(substring)
    return [form, *reversed(substrings)]


def read(content: str, file: str, *, system: bool = False) -> list[Document]:
    """Read the chains in `Entity`, or Stanza's: for a `system`, or where there are no others."""
    is_stanza = "coref_chains=" in content and (system or "Entity=" not in content)
    documents = []
    builder = None
    # CorefUD declares its fields once for a whole file.
    entity_fields = None
    # A statement before the first `# newdoc` applies to the whole file.
    file_complete = None
    lines = content.split("\n")
    for line, raw in enumerate(lines, 1):
        text = raw.strip()
        if not text:
            if builder:
                builder.end_sentence(line)
            continue
        if text.startswith("#"):
            key, value = parser.parse_pair_value(text[1:])
            if key in ("newdoc", "newdoc id", "newdoc_id"):
                if builder and (builder.lines or builder.document.id):
                    documents.append(builder.finish(line))
                elif builder and not documents and builder.document.completeness_stated:
                    file_complete = format_statement(builder.document)
                builder = _ConlluBuilder(file, line, value or "", entity_fields)
                apply_statement(builder.document, file_complete)
            builder = builder or _ConlluBuilder(file, line, None, entity_fields)
            if key == "global.Entity" and value and not is_stanza:
                builder.entities.declare_fields(entity_fields := value)
                builder.entity_fields = value
            elif key in ("newpar", "newpar id"):
                builder.new_paragraph = True
            elif key in ("speaker", "speaker_id"):
                builder.speaker = value or ""
            elif key == "meta::genre":
                builder.document.genre = value
            elif key in ("meta::complete", "complete"):
                apply_statement(builder.document, parse_statement(value, f"{file}:{line}"))
            continue
        builder = builder or _ConlluBuilder(file, line, None, entity_fields)
        row = split_columns(text, f"{file}:{line}")
        try:
            number, head = parser.parse_id_value(row[0]), parser.parse_int_value(row[6])
        except (ParseException, ValueError) as error:
            raise CorpusError(f"{file}:{line}: the ID or the HEAD is not a number.") from error
        misc = parser.parse_dict_value(row[9]) or {}
        if is_stanza:
            misc.pop("SplitAnte", None)
            misc.pop("Entity", None)
            if brackets := convert_stanza_labels(misc.get("coref_chains")):
                misc["Entity"] = brackets
        if not isinstance(number, tuple):
            builder.add_word(number or 0, head, row, misc, line)
        elif number[1] == "-":
            builder.open_token(row[1], misc, number[2] - number[0] + 1, line)
        else:
            builder.add_node(misc, line)
    if builder:
        documents.append(builder.finish(line))
    attach_source_lines(documents, lines, FORMAT_NAME, lambda text: text.startswith("#"))
    return [document for document, _ in documents]


def split_columns(text: str, location: str) -> list[str]:
    row = [cell.strip() or "_" for cell in text.split("\t")]
    if " " in row[0]:
        # With spaces between the columns, only the last can contain a space.
        row = text.split(None, COLUMN_COUNT - 1)
    if len(row) != COLUMN_COUNT:
        raise CorpusError(
            f"{location}: CoNLL-U has {COLUMN_COUNT} columns, and this line has {len(row)}."
        )
    return row

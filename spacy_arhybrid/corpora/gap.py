"""GAP: gold rows with a pronoun and two names, and a system's rows of id, A and B."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..annotation import Annotation
from ..discourse.grammar.surface import POSSESSIVE_PATTERN
from .document import CorpusError, Document, GapQuestion, Offsets

HEADER = (
    "ID", "Text", "Pronoun", "Pronoun-offset",
    "A", "A-offset", "A-coref", "B", "B-offset", "B-coref", "URL",
)  # fmt: skip
GOLD_HEADER = re.compile(r"^[^\n]*pronoun[-_ ]offset", re.IGNORECASE | re.MULTILINE)
ANSWER_ROW = re.compile(r"""[^\s,;#]+(?:[\t,; ]+"?(?:true|false)\b"?){2}""", re.IGNORECASE)

_BOOLEANS = {"true": True, "false": False}


def _read_rows(content: str, file: str, sample: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the location and cells of each non-empty row. `sample` determines the separator."""
    separator = next((mark for mark in "\t;," if mark in sample), " ")
    reader = csv.reader(
        io.StringIO(content),
        delimiter=separator,
        # GAP's original files have no quoting, and a text may begin with a quotation mark.
        quoting=csv.QUOTE_NONE if separator == "\t" and '"' not in sample else csv.QUOTE_MINIMAL,
        skipinitialspace=separator == " ",
    )
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield f"{file}:{reader.line_num}", cells
    except csv.Error as error:
        raise CorpusError(f"{file}:{reader.line_num}: {error}.") from error


def _normalize_column_name(name: str) -> str:
    return re.sub(r"[_ ]", "-", name.strip().lower())


def read(content: str, file: str) -> list[Document]:
    match = GOLD_HEADER.search(content)
    rows = _read_rows(content, file, match[0] if match else "")
    location, header = next(
        (row for row in rows if "pronoun-offset" in map(_normalize_column_name, row[1])), (file, [])
    )
    columns = list(map(_normalize_column_name, header))
    if missing := [name for name in HEADER[:-1] if _normalize_column_name(name) not in columns]:
        raise CorpusError(
            f"{location}: GAP's header lacks {', '.join(missing)}. (A system's rows need no "
            "header: they are an id, then TRUE or FALSE for A and for B.)"
        )
    width = max(columns.index(_normalize_column_name(name)) for name in HEADER[:-1]) + 1
    documents = []
    for location, cells in rows:
        if len(cells) < width:
            raise CorpusError(
                f"{location}: expected {len(columns)} columns, and found {len(cells)}."
            )
        documents.append(_decode_gold_row(dict(zip(columns, cells, strict=False)), location))
    return documents


def _decode_gold_row(row: dict[str, str], location: str) -> Document:
    text = row["text"]
    if len(text) > 1 and text[0] == text[-1] == '"' and _find_span(text, row, "a") is None:
        # A spreadsheet has quoted the cell.
        text = text[1:-1].replace('""', '"')
    spans = []
    for name in ("pronoun", "a", "b"):
        span = _find_span(text, row, name)
        if span is None:
            offset = row[f"{name}-offset"]
            raise CorpusError(
                f"{location}: the text does not have {row[name]!r} at offset {offset!r:.20}."
            )
        spans.append(span)
    is_a, is_b = (_parse_boolean(row[f"{name}-coref"], location) for name in "ab")
    question = GapQuestion(spans[0], (spans[1], spans[2]), (is_a, is_b), row.get("url", "").strip())
    annotation = _build_annotation(question, question.answers)
    return Document(
        row["id"].strip(), text, annotation, complete=False, gap=question, source=location
    )


def _find_span(text: str, row: dict[str, str], name: str) -> Offsets | None:
    words, offset = row[name].strip(), row[f"{name}-offset"].strip().removesuffix(".0")
    if words and offset.isdecimal() and len(offset) < 10 and text.startswith(words, int(offset)):
        return int(offset), int(offset) + len(words)
    return None


def _parse_boolean(cell: str, location: str) -> bool:
    answer = _BOOLEANS.get(cell.strip().lower())
    if answer is None:
        raise CorpusError(f"{location}: expected TRUE or FALSE, and found {cell!r}.")
    return answer


def _build_annotation(question: GapQuestion, answers: Sequence[bool | None]) -> Annotation:
    names = [name for name, answer in zip(question.names, answers, strict=True) if answer]
    return Annotation.from_offsets([sorted({question.pronoun, *names})] if names else [])


def read_answers(content: str, file: str, gold: Sequence[Document]) -> list[Document]:
    """Return the gold's documents, with the system's answers and chains.

    As in GAP's scorer, an id's first row counts, and a missing or unreadable answer is a miss.
    """
    questions = {document.id: document for document in gold if document.gap}
    if not questions:
        raise CorpusError(f"{file} holds GAP answers, which need GAP's original file as the gold.")
    documents: dict[str, Document] = {}
    sample = next((line for line in content.split("\n") if ANSWER_ROW.match(line.strip())), "\t")
    for location, cells in _read_rows(content, file, sample):
        name, *answer_cells = (cell.strip() for cell in (*cells, "", ""))
        answers = _BOOLEANS.get(answer_cells[0].lower()), _BOOLEANS.get(answer_cells[1].lower())
        if name in documents:
            documents[name].add_repair("a repeated id keeps its first row", location)
        elif name in questions:
            documents[name] = document = _with_answers(questions[name], answers)
            document.source, document.notes = location, ()
            if None in answers:
                document.add_repair("an answer other than TRUE or FALSE counts as missed", location)
        elif documents or answers != (None, None):
            # Rows above the first answer are a header. This one is for `pair` to refuse.
            documents[name] = Document(name, "", source=location)
    for name, gold_document in questions.items():
        if name not in documents:
            documents[name] = _with_answers(gold_document, (None, None))
            documents[name].add_repair("a question without a row counts as missed")
    return list(documents.values())


def _with_answers(gold: Document, answers: tuple[bool | None, bool | None]) -> Document:
    annotation = _build_annotation(_get_question(gold), answers)
    return replace(
        gold,
        annotation=annotation,
        gap_answers=answers,
        repairs=[],
        chain_source=None,
        original=None,
    )


def get_answers(system: Document, question: GapQuestion) -> tuple[bool | None, bool | None]:
    """Return `gap_answers`, or else whether each name is in the pronoun's chain."""
    if system.gap_answers is not None:
        return system.gap_answers
    chain = next((chain for chain in system.clusters if question.pronoun in chain), [])
    a, b = (any(_is_name(system, mention, name) for mention in chain) for name in question.names)
    return a, b


def _is_name(system: Document, mention: Offsets, name: Offsets) -> bool:
    possessive = POSSESSIVE_PATTERN.match(system.text, name[1])
    start, end = system.heads.get(mention, mention)
    if name[0] <= start and end <= (possessive.end() if possessive else name[1]):
        return True
    # Without a head, "Senator Smith" and "Smith, 54" are Smith, and "Smith's son" is not.
    is_possessor = possessive is not None and possessive.end() < end
    return mention not in system.heads and start <= name[0] and name[1] <= end and not is_possessor


def _get_question(document: Document) -> GapQuestion:
    if document.gap is None:
        raise CorpusError(
            f"{document.location} has no GAP question. Only GAP's documents fit its format; "
            "name them with --gold."
        )
    return document.gap


def _format_row(*cells: object) -> str:
    # One space for each character keeps the offsets true.
    return "\t".join(re.sub(r"[\t\r\n]", " ", str(cell)) for cell in cells) + "\n"


def write(documents: Iterable[Document]) -> Iterator[str]:
    yield _format_row(*HEADER)
    for document in documents:
        pronoun, names, answers, url = _get_question(document)
        cells: list[object] = [document.id, document.text, document.get_text(pronoun), pronoun[0]]
        for name, answer in zip(names, answers, strict=True):
            cells += [document.get_text(name), name[0], str(answer).upper()]
        yield _format_row(*cells, url)


def write_answers(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        answers = get_answers(document, _get_question(document))
        yield _format_row(document.id, *(str(answer).upper() for answer in answers))

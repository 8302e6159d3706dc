"""Read and write files of any format."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from . import brat, conll2012, corefud, docbin, gap, jsonl
from .completeness import detect_partial_gold
from .decoding import read_text
from .document import ChainSource, CorpusError, Document
from .files import (
    DEFAULT_ENCODING,
    SkippedFile,
    describe_skipped_files,
    get_format_suffix,
    read_bytes,
    scan_directory,
    strip_compression_suffix,
)
from .pairing import pair_documents
from .roles import check_roles


class Format(StrEnum):
    JSONL = "jsonl"
    JSONL_TOKENS = "jsonl-tokens"
    CONLL = "conll"
    CONLLU = "conllu"
    SPACY = "spacy"
    GAP = "gap"
    GAP_ANSWERS = "gap-answers"
    BRAT = "brat"

    @classmethod
    def from_path(cls, path: Path) -> Format:
        """Return the format that a file's name stands for."""
        format = get_suffix_format(path)
        if format is None:
            # A brat collection is a directory, which has no suffix.
            suffixes = [suffix for suffix, value in _SUFFIXES.items() if value is not cls.BRAT]
            raise CorpusError(
                f"The name {str(path)!r} does not indicate a format. End it in one of "
                f"{', '.join(suffixes)}, or name the format with --to."
            )
        return format


_SUFFIXES = {
    ".jsonl": Format.JSONL,
    ".json": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".jsonlines": Format.JSONL_TOKENS,
    ".conll": Format.CONLL,
    ".conllu": Format.CONLLU,
    ".spacy": Format.SPACY,
    ".tsv": Format.GAP,
    ".ann": Format.BRAT,
}
_TEXT_WRITERS: dict[Format, Callable[[Iterable[Document]], Iterator[str]]] = {
    Format.JSONL: jsonl.write,
    Format.JSONL_TOKENS: jsonl.write_tokens,
    Format.CONLL: conll2012.write,
    Format.CONLLU: corefud.write,
    Format.GAP: gap.write,
    Format.GAP_ANSWERS: gap.write_answers,
}
_LINE = re.compile(r"\S.*")
_CONLLU_LINE = re.compile(r"#\s*(?:newdoc|sent_id|global\.Entity)\b|(?:1|1-\d+|0\.1)(?:\s+\S+){9}")
# The number of non-empty lines that format detection reads.
_DETECTION_LINE_COUNT = 50


def get_suffix_format(path: Path) -> Format | None:
    suffix = get_format_suffix(path)
    # OntoNotes has names such as chtb_0009.v4_gold_conll.
    return Format.CONLL if suffix.endswith("_conll") else _SUFFIXES.get(suffix)


def _detect_format(content: str) -> Format | None:
    for index, match in enumerate(islice(_LINE.finditer(content), _DETECTION_LINE_COUNT)):
        line = match[0]
        if index == 0 and re.match(r"\{|\[\s*(?:[{\[\]]|$)", line):
            return Format.JSONL
        if conll2012.BEGIN.match(line):
            return Format.CONLL
        if gap.GOLD_HEADER.match(line):
            return Format.GAP
        if _CONLLU_LINE.match(line):
            return Format.CONLLU
        if gap.ANSWER_ROW.match(line):
            return Format.GAP_ANSWERS
    return None


def list_corpus_files(path: Path) -> list[Path]:
    """Return `path` itself or, for a directory, the corpus files at any depth of it."""
    files = _scan_path(path)[0]
    annotation_files = (file for file in files if get_suffix_format(file) is Format.BRAT)
    companions = chain.from_iterable(map(brat.list_companion_files, annotation_files))
    return [*files, *filter(Path.is_file, companions)]


def _scan_path(path: Path) -> tuple[list[Path], list[SkippedFile]]:
    if not path.is_dir():
        return [path], []
    files, skipped = scan_directory(path, get_suffix_format)
    return files, [entry for entry in skipped if not brat.is_companion_file(entry.path)]


def _read_file(
    path: Path, prefix: str | None, system: bool, gold: Sequence[Document], encoding: str
) -> list[Document]:
    file = str(path)
    if get_suffix_format(path) is Format.SPACY:
        return docbin.read(read_bytes(path), file, system=system, prefix=prefix)
    option = "--system-encoding" if system else "--encoding"
    if get_suffix_format(path) is Format.BRAT:
        return [brat.read(path, encoding, option)]
    content = read_text(path, encoding, option)
    if not content.strip():
        return []
    # The content has precedence: CoNLL-U is often saved as .conll, and a system's output as .txt.
    match _detect_format(content) or get_suffix_format(path):
        case Format.JSONL | Format.JSONL_TOKENS:
            return jsonl.read(content, file, system=system, key=prefix)
        case Format.CONLL:
            return conll2012.read(content, file)
        case Format.CONLLU:
            return corefud.read(content, file, system=system)
        case Format.GAP:
            return gap.read(content, file)
        case Format.GAP_ANSWERS:
            return gap.read_answers(content, file, gold)
    raise CorpusError(
        f"{file}:1: this is not CoNLL-2012, CoNLL-U, JSON Lines or GAP, nor named *.spacy or *.ann."
    )


def _read_paths(
    paths: Iterable[Path], prefix: str | None, system: bool, gold: Sequence[Document], encoding: str
) -> dict[Path, list[Document]]:
    """Return the documents by file. Each document's `notes` name the skipped files."""
    documents_by_file: dict[Path, list[Document]] = {}
    for path in paths:
        files, skipped = _scan_path(path)
        for file in files:
            try:
                documents_by_file[file] = _read_file(file, prefix, system, gold, encoding)
            except MemoryError as error:
                raise CorpusError(f"{file} does not fit in the memory left. Split it.") from error
            if not documents_by_file[file] and file != path:
                skipped.append(SkippedFile(file, "no documents"))
        notes = tuple(describe_skipped_files(skipped))
        if not any(documents_by_file[file] for file in files):
            problem = "documents" if files else f"file that ends in {', '.join(_SUFFIXES)}"
            raise CorpusError("\n".join([f"{path} holds no {problem}.", *notes]))
        for file in files:
            documents, stem = documents_by_file[file], strip_compression_suffix(file).stem
            for number, document in enumerate(documents, 1):
                document.id = document.id or (stem if len(documents) == 1 else f"{stem}-{number}")
                document.notes = notes
                document.chain_source = document.chain_source or ChainSource(
                    str(file), is_prediction=bool(document.gap_answers), is_explicit=bool(prefix)
                )
    return documents_by_file


def _check_failed_records(documents: Sequence[Document]) -> None:
    errors = [document.error for document in documents if document.error is not None]
    if errors:
        alternative = ", or pass --allow-unpaired to score or analyze, which count them as empty"
        raise CorpusError(
            f"{errors[0]} The system failed on {len(errors)} of {len(documents)} records. Correct "
            "the errors that it reported and run it again"
            f"{alternative if len(errors) < len(documents) else ''}."
        )


def read(
    path: str | Path | Iterable[str | Path],
    prefix: str | None = None,
    *,
    system: bool = False,
    encoding: str = DEFAULT_ENCODING,
    complete: bool | None = None,
) -> list[Document]:
    """Return the documents of a file or directory, or of several.

    A `.spacy` or JSON Lines file can hold several sets of chains. `prefix` names the span groups
    or the key to read. By default those are the gold's, or with `system` a system's.
    `complete` overrides the files' own statements and the detection of partial gold.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    documents_by_file = _read_paths(map(Path, paths), prefix, system, (), encoding)
    documents = list(chain.from_iterable(documents_by_file.values()))
    _check_failed_records(documents)
    for document in documents:
        if document.gap is None:
            document.set_completeness(complete)
    if not system and complete is None:
        detect_partial_gold(documents_by_file)
    return documents


def read_system(
    path: str | Path,
    gold: Sequence[Document],
    prefix: str | None = None,
    *,
    allow_unpaired: bool = False,
    encoding: str = DEFAULT_ENCODING,
) -> list[tuple[Document, Document]]:
    """Return a system's output, or its rows of GAP answers, paired with `gold`.

    Raise `CorpusError` if the sides are swapped, or if a copy of the gold hides a system's chains.
    """
    documents_by_file = _read_paths([Path(path)], prefix, True, gold, encoding)
    documents = list(chain.from_iterable(documents_by_file.values()))
    processed_documents = [document for document in documents if document.error is None]
    if not (allow_unpaired and processed_documents):
        _check_failed_records(documents)
    pairs = pair_documents(gold, processed_documents, allow_unpaired=allow_unpaired)
    check_roles(pairs)
    return pairs


def write(
    documents: Iterable[Document],
    stream: BinaryIO,
    format: Format | str,
    prefix: str | None = None,
) -> None:
    """Write the documents as they come, holding one at a time (all of them, for `.spacy`).

    `prefix` names the span groups of `.spacy`: by default `gold_clusters`, or `coref_clusters`
    for a document with links.
    """
    if Format(format) is Format.BRAT:
        raise CorpusError("brat has several files for each document. Call `write_brat`.")
    try:
        if Format(format) is Format.SPACY:
            stream.writelines(docbin.write(documents, prefix))
        else:
            stream.writelines(text.encode() for text in _TEXT_WRITERS[Format(format)](documents))
    except UnicodeEncodeError as error:
        context = error.object[max(error.start - 20, 0) : error.end + 20]
        raise CorpusError(
            f"{context!a} has an unpaired surrogate, which UTF-8 cannot encode. Correct the "
            "input's \\u escape, or write JSON Lines."
        ) from error

"""Benchmarks of error analysis, the report, and the readers and writers."""

import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

from spacy.tokens import Doc

from spacy_arhybrid import corpora
from spacy_arhybrid.analysis import analyze
from spacy_arhybrid.cli.score import score
from spacy_arhybrid.corpora import Document, Format, GapQuestion, Offsets
from spacy_arhybrid.report import render, render_report

from .growth import NEAR_LINEAR
from .measuring import Measurement, compare_to_parse, time_call, time_iteration
from .workload import Workload, copy_docs, cycle_documents, write_corpus


def measure_analysis(workload: Workload) -> Iterator[Measurement]:
    """Comparing the fast preset's results with gold chains, and rendering them."""
    parse_seconds, parsed = workload.parsed_gold
    selector = workload.create_pipeline(
        "hybrid_selector", preset="fast", spans_prefix="coref_clusters"
    )
    docs = list(selector.pipe(copy_docs(parsed)))
    analyzer, external = map(workload.create_pipeline, ("error_analyzer", "external_resolver"))
    # Warm up on one Doc, so that no measurement includes an import.
    render_report(analyze(workload.gold[:1], {}, [analyzer(docs[0].copy())]))

    seconds, analyzed = time_iteration(analyzer.pipe(copy_docs(docs)))
    yield compare_to_parse("error_analyzer, nlp.pipe", seconds, parse_seconds, maximum=10)
    result = analyze(workload.gold, {}, docs)
    steps = {
        "error_analyzer, nlp(text)": time_iteration(map(analyzer, copy_docs(docs))),
        "doc._.errors": time_iteration(list(doc._.errors or ()) for doc in analyzed),
        "external_resolver, nlp.pipe": time_iteration(external.pipe(copy_docs(docs))),
        "external_resolver, nlp(text)": time_iteration(map(external, copy_docs(docs))),
        "analyze(), with every table": time_call(lambda: str(analyze(workload.gold, {}, docs))),
        "the HTML report": time_call(render_report, result),
        "the document view": time_call(render, docs),
    }
    for name, (seconds, _) in steps.items():
        yield compare_to_parse(name, seconds, parse_seconds)


def measure_analysis_growth(workload: Workload) -> Iterator[Measurement]:
    """Scoring, error_analyzer and the report on ten times the gold, in many documents or one."""
    parsed = copy_docs(workload.parsed_gold[1])
    for doc in parsed:
        doc.spans.clear()
        doc.user_data.clear()
    _time_analysis(workload, workload.gold[:1], parsed[:1])  # Warm up.
    for shape, build in {"many documents": _repeat_corpus, "one document": _build_book}.items():
        once, tenfold = (
            _time_analysis(workload, *build(workload.gold, parsed, n)) for n in (1, 10)
        )
        for step, seconds in tenfold.items():
            yield Measurement(f"{step}, {shape}", seconds / once[step], "x a tenth", NEAR_LINEAR)
            yield Measurement("  time", 1000 * seconds, "ms")


def _repeat_corpus(
    gold: list[Document], docs: list[Doc], copy_count: int
) -> tuple[list[Document], list[Doc]]:
    return list(islice(cycle_documents(gold), copy_count * len(gold))), docs * copy_count


def _build_book(
    gold: list[Document], docs: list[Doc], copy_count: int
) -> tuple[list[Document], list[Doc]]:
    """Return the copies as one document, in which each entity recurs in every copy."""
    chains: dict[tuple[int, int], list[Offsets]] = {}
    offsets = accumulate((len(document.text) for document in gold * copy_count), initial=0)
    for index, (document, offset) in enumerate(zip(gold * copy_count, offsets, strict=False)):
        for number, chain in enumerate(document.clusters):
            mentions = ((offset + start, offset + end) for start, end in chain)
            chains.setdefault((index % len(gold), number), []).extend(mentions)
    book = Doc.from_docs(docs * copy_count, ensure_whitespace=False)
    document = Document("book", book.text)
    document.set_annotation(list(chains.values()))
    return [document], [book]


def _time_analysis(workload: Workload, gold: list[Document], parsed: list[Doc]) -> dict[str, float]:
    """Return the seconds of each step, on the fast preset's results for `parsed`."""
    docs = list(workload.create_pipeline("hybrid_selector", preset="fast").pipe(copy_docs(parsed)))
    responses = []
    for doc, document in zip(docs, gold, strict=True):
        corpora.add_clusters(doc, document)
        responses.append(replace(corpora.from_doc(doc, document.id), syntax=None))
    analyzer = workload.create_pipeline("error_analyzer")
    with tempfile.TemporaryDirectory() as directory:
        paths = Path(directory, "gold.jsonl"), Path(directory, "system.jsonl")
        for documents, path in zip((gold, responses), paths, strict=True):
            write_corpus(documents, path)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            score_seconds, _ = time_call(score, *paths)
    return {
        "score": score_seconds,
        "error_analyzer": time_iteration(analyzer.pipe(docs))[0],
        "the HTML report": time_call(lambda: render_report(analyze(gold, {}, docs)))[0],
    }


def measure_formats(workload: Workload) -> Iterator[Measurement]:
    """Writing and reading each file format."""
    parse_seconds, parsed = workload.parsed_gold
    documents = [
        corpora.from_doc(doc, gold.id, "gold_clusters")
        for doc, gold in zip(parsed, workload.gold, strict=True)
    ]
    with tempfile.TemporaryDirectory() as directory:
        for suffix in ("jsonl", "jsonlines", "conll", "conllu", "spacy", "tsv"):
            path = Path(directory, f"gold.{suffix}")
            format = Format.from_path(path)
            content = list(_create_gap_questions(documents)) if format is Format.GAP else documents
            yield compare_to_parse(
                f"write {format.value}", time_call(write_corpus, content, path)[0], parse_seconds
            )
            yield compare_to_parse(
                f"read {format.value}", time_call(corpora.read, path)[0], parse_seconds
            )


def _create_gap_questions(documents: list[Document]) -> Iterator[Document]:
    """Yield a GAP row for each text, with its first and last mentions as the candidates."""
    for document in documents:
        text, mentions = re.sub(r"\s", " ", document.text), sorted(document.mentions)
        if mentions and (pronoun := re.search(r"\b(?:he|she|it|they)\b", text)):
            question = GapQuestion(pronoun.span(), (mentions[0], mentions[-1]), (True, False))
            yield Document(document.id, text, gap=question)

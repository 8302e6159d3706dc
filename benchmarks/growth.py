"""How time and memory grow: with a Doc's length, with the number of Docs, on worst-case inputs."""

import gc
import math
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from itertools import cycle, islice, product
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_arhybrid.cli.common import print_notes

from .measuring import Measurement, measure_peak_megabytes, run_in_new_process, time_call
from .workload import WARM_UP_TEXT, Workload, create_single_component_pipeline, read_results

# For ten times the input. Linear is 10 and quadratic 100.
NEAR_LINEAR = 20


def measure_length(workload: Workload) -> Iterator[Measurement]:
    """One long Doc against a tenth of it: resolving, and reading every result."""
    _, docs = workload.parsed
    words = sum(len(doc.text.split()) for doc in docs)
    short_word_count = workload.scale_size(10_000)
    joined = Doc.from_docs(docs * math.ceil(short_word_count / words))
    short = joined[: len(joined) * short_word_count // len(joined.text.split())].as_doc()
    name = f"one Doc of {10 * short_word_count:,} words"
    return _measure_growth(
        name, short, Doc.from_docs([short] * 10), max_ratio=11, max_megabytes=300
    )


def measure_shapes(workload: Workload) -> Iterator[Measurement]:
    """Worst-case inputs against a tenth of their size, under memory and CPU limits."""
    for name, (build, full_size) in SHAPES.items():
        size = workload.scale_size(full_size)
        short, long = build(workload.base, max(1, size // 10)), build(workload.base, size)
        yield from _measure_growth(name.format(f"{size:,}"), short, long, max_ratio=NEAR_LINEAR)


def measure_stream(workload: Workload) -> Iterator[Measurement]:
    """Memory retained after many Docs, each with a new word."""
    count = workload.scale_size(100_000)
    template = workload.base("Marta lost her badge, so Peter found it for her.")
    vocab, words = template.vocab, [token.text for token in template]
    columns: list[int | str] = ["TAG", "POS", "MORPH", "HEAD", "DEP"]
    parse: Any = template.to_array(columns)
    # spaCy's vocabulary grows with each new word, so the words are added first.
    nouns = [vocab[f"badge{number}"].text for number in range(count)]
    docs = (Doc(vocab, [*words[:3], noun, *words[4:]]).from_array(columns, parse) for noun in nouns)
    selector = workload.create_pipeline("hybrid_selector")
    # Tracing is slow, and a leak also shows in the last tenth.
    read_results(selector.pipe(islice(docs, count - count // 10)))
    tracemalloc.start()
    read_results(selector.pipe(docs))
    gc.collect()
    retained_bytes = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    yield Measurement(
        f"retained from the last tenth of {count:,} Docs", retained_bytes / 1000, "kB", 100
    )


def _measure_growth(
    name: str, short: Doc, long: Doc, max_ratio: float, max_megabytes: float | None = None
) -> Iterator[Measurement]:
    try:
        data = DocBin(docs=[short, long]).to_bytes()
        short_seconds, long_seconds, peak = run_in_new_process(_measure_both_docs, data)
    except (BrokenProcessPool, MemoryError, RecursionError) as error:
        print_notes(f"{name} exceeded a resource limit: {error!r}")
        short_seconds, long_seconds, peak = 1, math.inf, math.inf
    yield Measurement(name, long_seconds / short_seconds, "x a tenth", max_ratio)
    yield Measurement("  time", 1000 * long_seconds, "ms")
    yield Measurement("  memory above the parsed Doc", peak, "MB", max_megabytes)


def _measure_both_docs(data: bytes) -> tuple[float, float, float]:
    vocab = spacy.blank("en").vocab
    selector = create_single_component_pipeline(vocab, "hybrid_selector")
    short, long = DocBin().from_bytes(data).get_docs(vocab)

    def resolve(doc: Doc) -> None:
        read_results([selector(doc)])

    def measure_minimum_seconds(doc: Doc) -> float:
        return min(time_call(resolve, doc.copy())[0] for _ in range(3))

    return (
        measure_minimum_seconds(short),
        measure_minimum_seconds(long),
        measure_peak_megabytes(resolve, long.copy()),
    )


def _build_unpunctuated_doc(nlp: Language, tokens: int) -> Doc:
    words = cycle(f"{WARM_UP_TEXT.rstrip('.').replace(',', '')} and it worked for them and".split())
    doc = nlp.make_doc(" ".join(islice(words, tokens)))
    for token in doc:
        token.is_sent_start = token.i == 0  # Prevents the parser from splitting sentences.
    return nlp(doc)


def _build_pronoun_sequence(nlp: Language, count: int) -> Doc:
    return nlp(" ".join(islice(cycle(["he", "it", "her", "they", "his", "itself"]), count)))


def _build_name_list(nlp: Language, count: int) -> Doc:
    syllables = product(["ba", "del", "ko", "lin", "mar", "ro", "sen", "ta", "vi"], repeat=4)
    surnames = cycle("".join(parts).title() for parts in syllables)
    people = map(" ".join, zip(cycle(["Anna", "Peter", "Maria"]), surnames))
    return nlp(f"We invited {', '.join(islice(people, count))} and Tom. They thanked him.")


def _build_single_entity_doc(nlp: Language, mentions: int) -> Doc:
    sentences = cycle(["Marta smiled.", "She waited.", "Her turn came.", "Nobody saw her."])
    return nlp(" ".join(islice(sentences, mentions)))


def _build_deep_parse(nlp: Language, levels: int) -> Doc:
    """Return a Doc of nested clauses: Marta said he said she said ..."""
    words = ["Marta", "said", *islice(cycle(["he", "said", "she", "said"]), 2 * levels)]
    clauses = range(levels + 1)
    return Doc(
        nlp.vocab,
        words,
        tags=["NNP", "VBD"] + ["PRP", "VBD"] * levels,
        pos=["PROPN", "VERB"] + ["PRON", "VERB"] * levels,
        heads=[head for clause in clauses for head in (2 * clause + 1, max(1, 2 * clause - 1))],
        deps=["nsubj", "ROOT"] + ["nsubj", "ccomp"] * levels,
    )


SHAPES: dict[str, tuple[Callable[[Language, int], Doc], int]] = {
    "{} tokens with no full stop": (_build_unpunctuated_doc, 20_000),
    "{} pronouns in a row": (_build_pronoun_sequence, 10_000),
    "a list of {} names": (_build_name_list, 5_000),
    "one entity with {} mentions": (_build_single_entity_doc, 10_000),
    "a parse {} levels deep": (_build_deep_parse, 2_000),
}

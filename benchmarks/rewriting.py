"""The time of `rewrite_chunks` and `rewrite_messages`, against the parse of the same text."""

from collections.abc import Iterator
from itertools import batched, islice

from spacy.tokens import Doc

from spacy_arhybrid.cli.common import load_model
from spacy_arhybrid.rewriting import rewrite_chunks, rewrite_messages, split_chunks

from .measuring import Measurement, compare_to_parse, time_iteration
from .workload import WARM_UP_TEXT, Workload, copy_docs

CHUNK_WORDS = 100
TURN_COUNT = 10
LENGTH_FACTOR = 8


def measure_chunks(workload: Workload) -> Iterator[Measurement]:
    """Splitting and rewriting Docs that the default preset has resolved."""
    parse_seconds, parsed = workload.parsed
    pipeline = workload.create_pipeline("hybrid_selector")
    _time_chunking([pipeline(workload.base(WARM_UP_TEXT))])
    docs = list(pipeline.pipe(copy_docs(parsed)))
    yield compare_to_parse("chunks of articles", _time_chunking(docs), parse_seconds, 5)
    # Both lengths repeat the same articles, so that they have the same share of markup.
    article = Doc.from_docs(docs[:2])
    short_docs = [Doc.from_docs([article] * 2) for _ in range(LENGTH_FACTOR)]
    long_doc = Doc.from_docs([article] * 2 * LENGTH_FACTOR)
    ratio = _time_chunking([long_doc]) / _time_chunking(short_docs)
    yield Measurement(f"time per word, on Docs {LENGTH_FACTOR} times as long", ratio, "times", 1.5)


def _time_chunking(docs: list[Doc]) -> float:
    return time_iteration(rewrite_chunks(doc, split_chunks(doc, CHUNK_WORDS)) for doc in docs)[0]


def measure_messages(workload: Workload) -> Iterator[Measurement]:
    """Chats of ten turns, each one sentence of the articles, without the preset's own time."""
    sentences = (sentence.text for doc in workload.parsed[1] for sentence in doc.sents)
    roles = ("user", "assistant")
    chats = [
        [{"role": roles[index % 2], "content": text} for index, text in enumerate(turns)]
        for turns in islice(batched(sentences, TURN_COUNT, strict=False), workload.scale_size(30))
    ]
    texts = ["\n".join(f"{m['role'].title()}: {m['content']}" for m in chat) for chat in chats]
    for preset in ("fast", "balanced"):
        nlp = load_model(workload.model)
        selector = nlp.add_pipe("hybrid_selector", config={"preset": preset})
        # This also fills the tokenizer's cache, so that no measurement pays for it.
        for chat in chats:
            rewrite_messages(nlp, chat)
        with nlp.select_pipes(disable="hybrid_selector"):
            parse_seconds, docs = time_iteration(map(nlp, texts))
        preset_seconds, _ = time_iteration(map(selector, docs))
        seconds, _ = time_iteration(rewrite_messages(nlp, chat) for chat in chats)
        yield compare_to_parse(f"messages, {preset}", seconds - preset_seconds, parse_seconds, 200)

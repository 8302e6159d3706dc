"""Each factory and each extension, against the base model on the same texts."""

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec

from spacy.language import Language
from spacy.tokens import Doc

from spacy_arhybrid.cli.common import print_notes

from .measuring import Measurement, compare_to_parse, time_call, time_iteration
from .workload import Workload, copy_docs, read_results

CLASSIC = ("mitkov", "kennedy_boguraev", "cogniac", "decision_tree", "hobbs")
CLASSIC_FACTORIES = tuple(f"{method}_resolver" for method in CLASSIC)
OTHER_FACTORIES = ("ranker_resolver", "nominal_resolver", "voting_selector")
TARGETS = {
    ("fast", "articles", "nlp.pipe"): 10,
    ("fast", "sentences", "nlp.pipe"): 20,
    ("fast", "sentences", "nlp(text)"): 30,
    ("balanced", "articles", "nlp.pipe"): 100,
    ("accurate", "articles", "nlp.pipe"): 500,
    **{(factory, "articles", "nlp.pipe"): 5 for factory in CLASSIC_FACTORIES},
}
TOKEN_EXTENSIONS = ("antecedent", "referent", "anaphor_status")
DOC_EXTENSIONS = ("antecedent_links", "resolver_links", "chains", "resolved_text", "resolved_edits")


def measure_balanced(workload: Workload) -> Iterator[Measurement]:
    """The default preset, on each length of text and through each interface."""
    return _compare_on_each_length(
        workload, {"balanced": workload.create_pipeline("hybrid_selector")}
    )


def measure_fast(workload: Workload) -> Iterator[Measurement]:
    """The fast preset, on each length of text and through each interface."""
    pipeline = workload.create_pipeline("hybrid_selector", preset="fast")
    return _compare_on_each_length(workload, {"fast": pipeline})


def measure_factories(workload: Workload) -> Iterator[Measurement]:
    """Every other resolver and selector alone, on each length of text."""
    pipelines = {
        name: workload.create_pipeline(name) for name in (*CLASSIC_FACTORIES, *OTHER_FACTORIES)
    }
    pipelines["barbu2002"] = workload.create_pipeline("hybrid_selector", preset="barbu2002")
    return _compare_on_each_length(workload, pipelines)


def measure_accurate(workload: Workload) -> Iterator[Measurement]:
    """The accurate preset, on articles."""
    return _compare_on_articles(workload, "accurate", "hybrid_selector", preset="accurate")


def measure_encoder(workload: Workload) -> Iterator[Measurement]:
    """encoder_resolver, on articles."""
    if find_spec("torch"):
        yield from _compare_on_articles(workload, "encoder_resolver", "encoder_resolver")
    else:
        print_notes("Not timed: the encoder extra is not installed.")


def _compare_on_articles(
    workload: Workload, name: str, factory: str, **config: str
) -> Iterator[Measurement]:
    pipelines = {name: workload.create_pipeline(factory, **config)}
    texts = [article.text for article in workload.articles]
    return _compare_to_base(workload.base, pipelines, "articles", texts, "nlp.pipe")


def measure_extensions(workload: Workload) -> Iterator[Measurement]:
    """Reading the results, each time from Docs that have not been read before."""
    parse_seconds, docs = workload.parsed
    selector = workload.create_pipeline("hybrid_selector", preset="fast")

    def time_reading(read: Callable[..., object], *args: str) -> float:
        return time_call(read, list(selector.pipe(copy_docs(docs))), *args)[0]

    name = "every antecedent and referent, chains and resolved_text"
    yield compare_to_parse(name, time_reading(read_results), parse_seconds, maximum=3)
    for name in TOKEN_EXTENSIONS:
        yield compare_to_parse(
            f"token._.{name}", time_reading(_read_token_extension, name), parse_seconds
        )
    for name in DOC_EXTENSIONS:
        yield compare_to_parse(f"doc._.{name}", time_reading(_read_extension, name), parse_seconds)


def _read_extension(owners: Iterable, extension: str) -> None:
    for owner in owners:
        owner._.get(extension)


def _read_token_extension(docs: list[Doc], extension: str) -> None:
    for doc in docs:
        _read_extension(doc, extension)


def _compare_on_each_length(
    workload: Workload, pipelines: dict[str, Language]
) -> Iterator[Measurement]:
    _, docs = workload.parsed
    articles = [doc.text for doc in docs]
    lengths = {
        "articles": articles,
        "paragraphs": [part for text in articles for part in text.split("\n\n") if part.strip()],
        # The base model is slowest on sentences, so only a third are used.
        "sentences": [sentence.text.strip() for doc in docs for sentence in doc.sents][::3],
        "a book": ["\n\n".join(articles)],
    }
    for length, texts in lengths.items():
        for interface in ("nlp.pipe", "nlp(text)") if len(texts) > 1 else ("nlp.pipe",):
            yield from _compare_to_base(workload.base, pipelines, length, texts, interface)


def _compare_to_base(
    base: Language, pipelines: dict[str, Language], length: str, texts: list[str], interface: str
) -> Iterator[Measurement]:
    """Time `base` and `pipelines` alternately on each batch, as a pipeline would run them."""
    batched = interface == "nlp.pipe"
    size = base.batch_size if batched else 1

    def run(nlp: Language, inputs: list) -> Iterator[Doc]:
        return nlp.pipe(inputs) if batched else map(nlp, inputs)

    parse_seconds = 0.0
    seconds = dict.fromkeys(pipelines, 0.0)
    for start in range(0, len(texts), size):
        elapsed, docs = time_iteration(run(base, texts[start : start + size]))
        parse_seconds += elapsed
        for name, nlp in pipelines.items():
            seconds[name] += time_iteration(run(nlp, copy_docs(docs)))[0]
    for name, elapsed in seconds.items():
        target = TARGETS.get((name, length, interface))
        yield compare_to_parse(f"{name}, {length}, {interface}", elapsed, parse_seconds, target)

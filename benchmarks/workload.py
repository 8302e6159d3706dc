"""The texts of a run, and the base model whose time on them is the baseline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.common import load_model

from .measuring import time_iteration

ROOT = Path(__file__).parents[1]
SAMPLE_PATH = ROOT / "assets" / "manual.jsonl"
HELD_OUT_PATH = ROOT / "corpus" / "gum-test.jsonl"
WARM_UP_TEXT = "Marta lost her badge, so Peter lent her a spare key."


@dataclass
class Workload:
    model: str
    paths: list[Path]
    # Multiplies every size. The targets are for 1.
    scale: float

    def scale_size(self, size: int) -> int:
        return max(1, round(size * self.scale))

    @cached_property
    def base(self) -> Language:
        nlp = load_model(self.model)
        nlp(WARM_UP_TEXT)
        return nlp

    @cached_property
    def articles(self) -> list[corpora.Document]:
        return _take_documents(
            [document for path in self.paths for document in _read_documents(path)],
            self.scale_size(25_000),
        )

    @cached_property
    def gold(self) -> list[corpora.Document]:
        """The articles if they have chains, or else the sample manuals."""
        if any(article.clusters for article in self.articles):
            return self.articles
        return _take_documents(corpora.read(SAMPLE_PATH), self.scale_size(25_000))

    @cached_property
    def parsed(self) -> tuple[float, list[Doc]]:
        """The base model's time on the articles, and its Docs, which must not be modified."""
        return time_iteration(self.base.pipe(article.text for article in self.articles))

    @cached_property
    def parsed_gold(self) -> tuple[float, list[Doc]]:
        """The same for the gold texts, with their chains on the Docs."""
        texts = (document.text for document in self.gold)
        is_same_text = self.gold is self.articles
        seconds, docs = self.parsed if is_same_text else time_iteration(self.base.pipe(texts))
        docs = copy_docs(docs)
        for doc, document in zip(docs, self.gold, strict=True):
            corpora.add_clusters(doc, document)
        return seconds, docs

    def create_pipeline(self, factory: str, **config: Any) -> Language:
        """Return a warmed-up pipeline of one component, for Docs that `base` has parsed."""
        nlp = create_single_component_pipeline(self.base.vocab, factory, **config)
        nlp.batch_size = self.base.batch_size
        nlp(self.base(WARM_UP_TEXT))
        return nlp


def create_single_component_pipeline(vocab: Vocab, factory: str, **config: Any) -> Language:
    nlp = spacy.blank("en", vocab=vocab)
    nlp.add_pipe(factory, config=config)
    return nlp


def copy_docs(docs: Iterable[Doc]) -> list[Doc]:
    return [doc.copy() for doc in docs]


def read_results(docs: Iterable[Doc]) -> None:
    """Read what an application would: every token's antecedent and referent, chains and text."""
    for doc in docs:
        _ = [(token._.antecedent, token._.referent) for token in doc]
        _ = doc._.chains, doc._.resolved_text


def cycle_documents(articles: list[corpora.Document]) -> Iterator[corpora.Document]:
    """Yield `articles` cyclically, each copy with a unique id."""
    for number, article in enumerate(cycle(articles)):
        yield replace(article, id=f"{article.id}-{number}")


def write_corpus(documents: list[corpora.Document], path: Path) -> None:
    with path.open("wb") as stream:
        corpora.write(documents, stream, corpora.Format.from_path(path))


def _read_documents(path: Path) -> list[corpora.Document]:
    if path.suffix == ".txt":
        return [corpora.Document(path.stem, path.read_text(encoding="utf-8-sig"))]
    return corpora.read(path)


def _take_documents(articles: list[corpora.Document], word_count: int) -> list[corpora.Document]:
    """Return as many whole `articles` as are needed to reach `word_count`."""
    selected = []
    for article in cycle_documents([article for article in articles if article.text.strip()]):
        selected.append(article)
        word_count -= len(article.text.split())
        if word_count <= 0:
            return selected
    raise ValueError("The files contain no text. Specify others with --texts.")

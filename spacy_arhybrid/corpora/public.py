"""The public corpora: their directory layout, their splits and their sources."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .decoding import read_text
from .document import CorpusError, Document
from .formats import read

LITBANK_SPLITS = Path("assets/litbank-splits.tsv")


class Corpus(NamedTuple):
    title: str
    # The directory of its files, relative to the corpus directory, and their suffix.
    files: str
    suffix: str
    splits: tuple[str, ...]
    repository: str


_STANDARD_SPLITS = ("train", "dev", "test")
_GUM = "https://github.com/amir-zeldes/gum (tag V11.1.0)"
CORPORA = {
    "gum": Corpus("GUM", "gum/dep", ".conllu", _STANDARD_SPLITS, _GUM),
    "ontogum": Corpus("OntoGUM", "gum/coref/ontogum/conllu", ".conllu", _STANDARD_SPLITS, _GUM),
    "litbank": Corpus(
        "LitBank",
        "litbank/coref/conll",
        ".conll",
        _STANDARD_SPLITS,
        "https://github.com/dbamman/litbank",
    ),
    "gap": Corpus(
        "GAP",
        "gap",
        ".tsv",
        ("development", "validation"),
        "https://github.com/google-research-datasets/gap-coreference",
    ),
}


def find_corpora(directories: Iterable[Path]) -> dict[str, Path]:
    """Return, for each available corpus, the first of `directories` that contains it."""
    directories_by_name: dict[str, Path] = {}
    for directory in directories:
        for name, corpus in CORPORA.items():
            if any((directory / corpus.files).glob(f"*{corpus.suffix}")):
                directories_by_name.setdefault(name, directory)
    return {name: directories_by_name[name] for name in CORPORA if name in directories_by_name}


def describe_missing_corpus(name: str) -> str:
    corpus = CORPORA[name]
    return (
        f"{corpus.title} was not found. Fetch it with `spacy project assets`, or copy it from "
        f"{corpus.repository} so that the corpus directory has {corpus.files}/*{corpus.suffix}."
    )


def read_split(
    name: str, split: str, directory: Path, litbank_splits: Path = LITBANK_SPLITS
) -> list[Document]:
    """Return one split of a corpus, from a `directory` that `find_corpora` returned."""
    corpus = CORPORA[name]
    if split not in corpus.splits:
        raise CorpusError(f"{corpus.title}'s splits are {', '.join(corpus.splits)}, not {split!r}.")
    if name == "gap":
        return read(directory / corpus.files / f"gap-{split}.tsv")
    listing = litbank_splits if name == "litbank" else directory / "gum" / "splits.md"
    if not listing.is_file():
        raise CorpusError(f"{listing} is missing. It lists {corpus.title}'s splits.")
    list_stems = _list_litbank_stems if name == "litbank" else _list_gum_stems
    stems = list_stems(listing, split)
    if not stems:
        raise CorpusError(f"{listing} lists no {split} documents.")
    documents = []
    for stem in sorted(stems):
        file = directory / corpus.files / f"{stem}{corpus.suffix}"
        if not file.is_file():
            raise CorpusError(f"{file} is missing, though {listing} lists it under {split}.")
        documents += read(file, complete=name != "litbank")
    if name == "litbank":
        for document in documents:
            document.genre = "fiction"
    return documents


def _list_gum_stems(listing: Path, split: str) -> list[str]:
    """Return the file stems of `split`, without GENTLE and Reddit, whose words are blanked."""
    section = re.search(rf"^## {split}\s*$([^#]*)", read_text(listing), re.MULTILINE)
    return re.findall(r"\bGUM_(?!reddit_)\w+", section[1]) if section else []


def _list_litbank_stems(listing: Path, split: str) -> list[str]:
    rows = (line.split() for line in read_text(listing).splitlines())
    return [row[0].removesuffix(".conll") for row in rows if row[1:] == [split]]

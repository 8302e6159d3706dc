"""Download the encoders, and convert the gold and the raw text to word-level documents."""

import json
import lzma
import re
import shutil
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import spacy
import typer
from huggingface_hub import hf_hub_download
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_arhybrid.resolvers.checkpoint import FILE_NAMES, ROBERTA_BASE, ROBERTA_BASE_REVISION

from .choices import convert_gap, convert_winogrande
from .documents import Document, Mention, write_documents
from .gum import convert_gum
from .names import FirstNames
from .tokenization import TokenizedText

ENCODERS = {
    "minilm": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    "roberta": (ROBERTA_BASE, ROBERTA_BASE_REVISION),
}
DIALOGUE_GENRES = ("conversation", "court", "podcast", "interview")
# Every eighth GAP example goes to the dev file, for choosing settings and fitting tables.
GAP_DEV_INTERVAL = 8

app = typer.Typer(help=__doc__)


def read_records(path: Path) -> Iterator[dict[str, Any]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf8") as stream:
        yield from map(json.loads, stream)


def split_speaker_id(speaker_id: str) -> str:
    """Return "Anna Berg" for "AnnaBerg", and "Speaker 2" for "Speaker2"."""
    return re.sub(r"(?<=[a-zA-Z])(?=[A-Z][a-z]|\d)|(?<=[a-z])(?=[A-Z])", " ", speaker_id)


def find_span_head(span: Span) -> int:
    """Return the head by the conventions of `gum.find_head`, from a predicted parse."""
    root = span.root.head if span.root.tag_ == "POS" and span.root.head in span else span.root
    conjuncts = {root, *root.conjuncts}
    conjunctions = [token.i for token in span if token.dep_ == "cc" and token.head in conjuncts]
    return conjunctions[-1] if conjunctions else root.i


def convert_litbank(record: dict[str, Any], nlp: Language) -> Document:
    tokenized = TokenizedText(record["text"])
    doc = nlp(Doc(nlp.vocab, tokenized.words, [*map(bool, tokenized.separators[1:]), False]))
    spans = [
        (doc[tokenized.find_word(start) : tokenized.find_word(end - 1) + 1], cluster)
        for cluster, extents in enumerate(record["clusters"])
        for start, end in extents
    ]
    # Of the spans with one head, the shortest is kept.
    spans.sort(key=lambda pair: -len(pair[0]))
    clusters = {find_span_head(span): cluster for span, cluster in spans}
    mentions = [Mention(head, cluster) for head, cluster in sorted(clusters.items())]
    return Document(f"litbank/{record['id']}", tokenized.words, tokenized.separators, mentions)


def convert_split(public: Path, converted: Path, split: str) -> Iterator[Document]:
    formats = cycle([split_speaker_id, split_speaker_id, lambda id: split_speaker_id(id).upper()])
    for record in read_records(converted / f"gum-{split}.jsonl"):
        yield convert_gum(public / "gum", record["id"])
        if split == "train" and record["id"].split("_")[1] in DIALOGUE_GENRES:
            yield convert_gum(public / "gum", record["id"], next(formats))
    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger", "parser"])
    for record in read_records(converted / f"litbank-{split}.jsonl"):
        yield convert_litbank(record, nlp)
    for document in convert_gap(public / "gap/gap-development.tsv"):
        is_dev = int(document.id.rpartition("-")[2]) % GAP_DEV_INTERVAL == 0
        if is_dev == (split == "dev"):
            yield document
    if split == "train":
        first_names = FirstNames(public / "names/first_names.tsv")
        yield from convert_winogrande(public / "winogrande/train_l.jsonl.xz", first_names)


@app.command("encoders")
def download_encoders(output_directory: Path) -> None:
    """Download the pretrained encoders into minilm/ and roberta/."""
    for name, (repository, revision) in ENCODERS.items():
        for file_name in FILE_NAMES:
            hf_hub_download(
                repository, file_name, revision=revision, local_dir=output_directory / name
            )


@app.command("gold")
def prepare_gold(public: Path, converted: Path, output_directory: Path) -> None:
    """Write the splits and the first names. CONVERTED is what `arhybrid convert` wrote."""
    output_directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(public / "names/first_names.tsv", output_directory / "first_names.tsv")
    for split in ("train", "dev"):
        documents = convert_split(public, converted, split)
        write_documents(output_directory / f"{split}.jsonl.xz", documents)


@app.command("text")
def prepare_text(text_directory: Path, output_directory: Path) -> None:
    """Write text.jsonl.xz from the .jsonl.xz files of records with an `id` and a `text`."""
    output_directory.mkdir(parents=True, exist_ok=True)
    paths = sorted(text_directory.glob("*.jsonl.xz"))
    records = (record for path in paths for record in read_records(path))
    documents = (TokenizedText(record["text"]).to_document(record["id"]) for record in records)
    write_documents(output_directory / "text.jsonl.xz", documents)


if __name__ == "__main__":
    app()

"""Reads the available public corpora, and WinoBias, which is used only for evaluation."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..annotation import Annotation
from ..corpora import CorpusError, Document, public, read
from ..corpora.decoding import read_text

WINOBIAS = "winobias"
_GAP_SPLITS = {"dev": "development", "test": "validation"}
_MARKED = re.compile(r"\[([^][]+)\]")
_NO_WINOBIAS = (
    "WinoBias was not found. Fetch it with `spacy project assets`, or copy the *_stereotyped_* "
    "files of https://github.com/uclanlp/corefBias into winobias/ in the corpus directory."
)


def read_public_corpora(
    names: Sequence[str], split: str, converted: Path | None, directories: Sequence[Path]
) -> tuple[dict[str, list[Document]], list[str]]:
    """Return a split of each available corpus in `names`, and a note for each missing one.

    `converted` is the output directory of `arhybrid convert`, and `directories` hold the downloads.
    """
    downloads = public.find_corpora(directories)
    documents_by_label, missing_notes = {}, []
    for name in names:
        if name == WINOBIAS:
            listings = (sorted((path / name).glob("*_stereotyped_*")) for path in directories)
            files = next(filter(None, listings), [])
            if documents := [d for file in files for d in read_winobias(file)]:
                documents_by_label[name] = documents
            else:
                missing_notes.append(_NO_WINOBIAS)
            continue
        split_name = _GAP_SPLITS[split] if name == "gap" else split
        label = f"{name}-{split_name}"
        if converted is not None and (file := converted / f"{label}.jsonl").is_file():
            documents_by_label[label] = read(file)
        elif name in downloads:
            documents_by_label[label] = public.read_split(name, split_name, downloads[name])
        else:
            missing_notes.append(public.describe_missing_corpus(name))
    return documents_by_label, missing_notes


def read_winobias(path: Path) -> list[Document]:
    """Read lines like "1 [The cook] left because [she] was ill." A genre is like "pro_type1"."""
    genre = path.name.split(".")[0].replace("_stereotyped", "")
    documents = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        marked = re.sub(r"^\s*\d+\s+", "", line)
        mentions = [
            (match.start() - 2 * index, match.end() - 2 * index - 2)
            for index, match in enumerate(_MARKED.finditer(marked))
        ]
        if len(mentions) < 2:
            raise CorpusError(f"{path}:{number}: expected an [antecedent] and a [pronoun].")
        text = _MARKED.sub(r"\1", marked)
        # One question for each sentence: a second pronoun would count it twice.
        annotation = Annotation.from_offsets([mentions[:2]])
        documents.append(Document(f"{path.name}:{number}", text, annotation, False, genre))
    if not documents:
        raise CorpusError(f"{path} holds no documents.")
    return documents

"""Select the passages that teach most, for a CPU that cannot label all of the raw text."""

import random
import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from spacy.strings import get_string_id

from spacy_arhybrid.discourse.lexicon import NounClass, load_lexicon
from spacy_arhybrid.pronouns import THIRD_PERSON_FORMS

from .augmentation import GENDERS
from .documents import write_documents
from .prepare import read_records
from .tokenization import TokenizedText

# Thousands of words from each file whose name starts with the key.
QUOTAS = {
    "amalgum_academic": 25, "amalgum_bio": 50, "amalgum_fiction": 80, "amalgum_interview": 130,
    "amalgum_news": 170, "amalgum_voyage": 30, "blog": 50, "contracts": 15, "dialogue_canard": 60,
    "dialogue_clinical": 40, "dialogue_open": 120, "dialogue_sgd": 70, "dialogue_taskmaster": 20,
    "dialogue_topical": 110, "fiction": 330, "handbook": 15, "meetings": 35, "news": 70,
    "opinions": 30, "plays": 25, "speeches": 30, "stories_african": 35, "stories_folk": 150,
    "stories_pratham": 45, "tech": 18, "wikipedia": 90,
}  # fmt: skip
MAX_LENGTH, MIN_CUT_LENGTH = 3200, 1500
# A higher share of pronouns earns no more, so that the choice among such passages is random.
MAX_PRONOUN_SHARE = 0.08
SHARD_SIZE = 200
MAX_ROLE_PASSAGE_WORDS = 60
SENTENCE_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*\n")
NOUN_PHRASE = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Mm]y|[Yy]our|[Oo]ur) (?=(\w+)(?: (\w+))?)")
GENDERED_PRONOUN = re.compile(rf"\b({'|'.join(GENDERS)})\b", re.IGNORECASE)

app = typer.Typer(help=__doc__)


class Passage(NamedTuple):
    id: str
    text: str


def write_shards(passages: list[Passage], directory: Path, prefix: str, size: int) -> None:
    """Write the passages in random order, so that any number of shards is a fair sample."""
    directory.mkdir(parents=True, exist_ok=True)
    random.shuffle(passages)
    for index, shard in enumerate(batched(passages, size, strict=False)):
        documents = (TokenizedText(passage.text).to_document(passage.id) for passage in shard)
        write_documents(directory / f"{prefix}{index:02}.jsonl.xz", documents)


def truncate_text(text: str) -> str:
    if len(text) <= MAX_LENGTH:
        return text
    ends = (text.rfind(mark, 0, MAX_LENGTH) for mark in (". ", "\n"))
    return text[: max(*ends, MIN_CUT_LENGTH) + 1]


def score_passage(passage: Passage) -> float:
    words = passage.text.lower().split()
    share = sum(word.strip(".,?!") in THIRD_PERSON_FORMS for word in words) / (len(words) + 20)
    return min(share, MAX_PRONOUN_SHARE) * random.uniform(0.7, 1.3)


@app.command("pronouns")
def select_by_pronouns(text_directory: Path, output_directory: Path) -> None:
    """Write shards of the documents' beginnings that have the most third-person pronouns."""
    random.seed(0)
    selected = []
    for path in sorted(text_directory.glob("*.jsonl.xz")):
        word_count = 1000 * next((n for key, n in QUOTAS.items() if path.name.startswith(key)), 0)
        passages = [Passage(r["id"], truncate_text(r["text"])) for r in read_records(path)]
        for passage in sorted(passages, key=score_passage, reverse=True):
            if word_count > 0:
                selected.append(passage)
                word_count -= len(passage.text.split())
    write_shards(selected, output_directory, "pronouns", SHARD_SIZE)


def has_role_noun(text: str) -> bool:
    """Whether a phrase such as "the nurse" denotes a person, and the noun has no gender."""
    lexicon = load_lexicon()
    words = [word for pair in NOUN_PHRASE.findall(text) for word in pair if word.islower()]
    rows = lexicon.rows(np.array(list(map(get_string_id, words)), np.uint64))
    is_person = (lexicon.noun_class[rows] == NounClass.PERSON) & (lexicon.person[rows] >= 4)
    return bool((is_person & (lexicon.gender[rows] == 0)).any())


def find_role_passages(text: str) -> Iterator[str]:
    """Yield one or two sentences in which a role, and no name, precedes the first he or she."""
    previous = ""
    for sentence in SENTENCE_BOUNDARY.split(text):
        for passage in (sentence, f"{previous} {sentence}"):
            pronoun = GENDERED_PRONOUN.search(passage)
            if not pronoun or len(passage.split()) > MAX_ROLE_PASSAGE_WORDS:
                continue
            prefix = passage[: pronoun.start()]
            if not re.search(r"[a-z,] [A-Z][a-z]", prefix) and has_role_noun(prefix):
                yield " ".join(passage.split())
                break
        previous = "" if GENDERED_PRONOUN.search(sentence) else sentence


@app.command("roles")
def select_by_roles(text_directory: Path, output_directory: Path, limit: int = 600) -> None:
    """Write shards of up to LIMIT passages from each file in which he or she follows a role.

    With their genders swapped in training, they teach that an occupation predicts no gender.
    """
    random.seed(0)
    selected = []
    for path in sorted(text_directory.glob("*.jsonl.xz")):
        texts = (
            (r["id"], text) for r in read_records(path) for text in find_role_passages(r["text"])
        )
        passages = list(map(Passage._make, texts))
        selected += random.sample(passages, min(limit, len(passages)))
    write_shards(selected, output_directory, "roles", 5 * SHARD_SIZE)


if __name__ == "__main__":
    app()

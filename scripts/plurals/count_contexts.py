"""Count the words next to "he", "she" and "it" in raw text, for `discourse.selectional`."""

import gzip
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import log
from pathlib import Path

import numpy as np
import typer
from spacy.strings import get_string_id

from spacy_arhybrid.codes import WordSet
from spacy_arhybrid.discourse.lexicon import load_lexicon
from spacy_arhybrid.discourse.selectional import TABLE_PATH, Slot, find_contexts

# By slot, the pronouns for a thing and for a person. "Her" fills two slots, so it is left out.
PRONOUNS = {
    Slot.SUBJECT: (WordSet("it"), WordSet("he she")),
    Slot.OBJECT: (WordSet("it"), WordSet("him")),
    Slot.POSSESSOR: (WordSet("its"), WordSet("his")),
}
# Each word starts with this many observations at its slot's overall ratio.
PRIOR_COUNT = 3
MIN_COUNT = 4
TOKEN = re.compile(r"\w+(?=n['’]t)|n['’]t|['’]?\w+|[^\w\s]")


def read_texts(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the `id` and `text` of each record in a .jsonl.xz file."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            yield record["id"], record["text"]


def count_contexts(text_directory: Path) -> Counter[tuple[str, int, int]]:
    """Return the counts by word, slot, and whether the pronoun is for a person."""
    lexicon = load_lexicon()
    vocabulary: set[str] = set()
    counts: Counter[tuple[int, int, int]] = Counter()
    for path in sorted(text_directory.glob("*.jsonl.xz")):
        words = [word for _, text in read_texts(path) for word in TOKEN.findall(text.lower())]
        hashes = {word: get_string_id(word) for word in set(words)}
        vocabulary.update(hashes)
        lower = np.fromiter(map(hashes.__getitem__, words), np.uint64, len(words))
        for slot, is_person in product(PRONOUNS, (0, 1)):
            pronouns = PRONOUNS[slot][is_person].has(lower).nonzero()[0]
            rows, slots = find_contexts(lower, pronouns, np.full(len(pronouns), slot))
            lemmas = lexicon.lemma[lexicon.rows(lower[rows])]
            keys = np.where((lemmas > 0) & (slots != Slot.COPULA_SUBJECT), lemmas, lower[rows])
            pairs = zip(keys.tolist(), slots.tolist(), strict=True)
            counts.update((key, final_slot, is_person) for key, final_slot in pairs)
    names = {get_string_id(word): word for word in vocabulary}
    return Counter({(names[k[0]], *k[1:]): n for k, n in counts.items() if k[0] in names})


def write_table(text_directory: Path, output: Path = TABLE_PATH) -> None:
    """Write the table from the .jsonl.xz files in TEXT_DIRECTORY."""
    counts, totals = count_contexts(text_directory), np.zeros((len(Slot.ALL), 2))
    if not counts:
        raise typer.BadParameter(f"{text_directory} has no .jsonl.xz file with pronouns.")
    for (_, slot, is_person), count in counts.items():
        totals[slot, is_person] += count

    def compute_log_odds(word: str, slot: int) -> float:
        observed = np.array([counts[word, slot, 0], counts[word, slot, 1]])
        shares = totals[slot] / totals[slot].sum()
        thing, person = (observed + PRIOR_COUNT * shares) / shares
        return round(log(person / thing), 1) + 0 if observed.sum() >= MIN_COUNT else 0

    lines = []
    for word in sorted({word for word, _, _ in counts if word.isalpha()}):
        if any(values := [compute_log_odds(word, slot) for slot in Slot.ALL]):
            lines.append("\t".join([word, *(f"{value:g}" for value in values)]) + "\n")
    output.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    typer.run(write_table)

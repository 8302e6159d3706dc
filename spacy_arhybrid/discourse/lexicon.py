"""The lexicon: the attributes and the vector of each lower-case word, as columns."""

import gzip
import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Floats, Ints
from ..codes import HashIndex
from ..packaged import DATA_DIRECTORY

HEADER = "# spacy_arhybrid lexicon, format 1"
TABLE_FILE, VECTORS_FILE = FILE_NAMES = ("lexicon.tsv.gz", "vectors.npy")
# Vectors are stored as small integers, and scaled to what a network learns best from.
STORED_LENGTH, VECTOR_LENGTH = 63, 2.4
# The least value of `Lexicon.births` for a common first name: 10,000 births.
COMMON_NAME_BIRTHS = 4


class Gender(IntEnum):
    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2


class NounClass(IntEnum):
    """The WordNet lexicographer files that the rules name. The models see all of them."""

    ANIMAL = 5
    GROUP = 14
    LOCATION = 15
    PERSON = 18
    TIME = 28


@dataclass(frozen=True, eq=False)
class Lexicon:
    """One row for each word. Row 0 is all zeros, and stands for every unknown word."""

    rows: HashIndex
    # The hash of the lemma, or 0 where the word is its own lemma.
    lemma: Ints
    # The WordNet lexicographer file of the word as a common noun, and as a name.
    noun_class: Ints
    name_class: Ints
    # How often the noun means a person, and a group: from 0 (never) to 4 (nearly always).
    person: Ints
    group: Ints
    # The `Gender` of a title or a word for kin. Occupations have none.
    gender: Ints
    # As a first name: from 1 (boys) to 9 (girls), and log10 of the births; 0 for other words.
    female_share: Ints
    births: Ints
    # As a verb: its lexicographer file, and how often a thing can be its subject (0 to 4).
    verb_class: Ints
    takes_things: Ints
    # The row of `vectors` that holds the meaning of the word's lemma. Row 0 is all zeros.
    vector: Ints
    vectors: Ints
    # The content and the SHA-256 hex digest of each of `FILE_NAMES`.
    files: dict[str, bytes] = field(repr=False)
    hashes: dict[str, str]

    def __reduce__(self) -> tuple[Any, ...]:
        """Every process has the packaged lexicon, so only another one is pickled with its files."""
        return load_lexicon, () if self is load_lexicon() else (self.files,)

    def get_vectors(self, words: Ints) -> Floats:
        """Return the vectors of the rows `words`, each of norm `VECTOR_LENGTH` or zero."""
        return self.vectors[self.vector[words]] * np.float32(VECTOR_LENGTH / STORED_LENGTH)


COLUMNS = tuple(column.name for column in fields(Lexicon)[2:-3])


_LEXICONS_BY_HASHES: dict[tuple[str, ...], Lexicon] = {}


def load_lexicon(files: Mapping[str, bytes] | None = None) -> Lexicon:
    """Return the lexicon in `files`, or the packaged one. Equal files give the same object."""
    if files is None:
        return _load_packaged_lexicon()
    hashes = {name: hashlib.sha256(files[name]).hexdigest() for name in FILE_NAMES}
    key = tuple(hashes.values())
    if key not in _LEXICONS_BY_HASHES:
        _LEXICONS_BY_HASHES[key] = _parse_lexicon({name: files[name] for name in hashes}, hashes)
    return _LEXICONS_BY_HASHES[key]


@cache
def _load_packaged_lexicon() -> Lexicon:
    return load_lexicon({name: (DATA_DIRECTORY / name).read_bytes() for name in FILE_NAMES})


def _parse_lexicon(files: dict[str, bytes], hashes: dict[str, str]) -> Lexicon:
    lines = gzip.decompress(files[TABLE_FILE]).decode("utf-8").splitlines()[2:]
    vectors = np.load(io.BytesIO(files[VECTORS_FILE]), allow_pickle=False)
    table = np.zeros((len(COLUMNS), len(lines) + 1), dtype=np.int32)
    numeric = range(2, 2 + len(COLUMNS))
    table[:, 1:] = np.loadtxt(lines, np.int32, delimiter="\t", usecols=numeric, comments=None).T
    words, lemmas = [], [0]
    for line in lines:
        word, lemma, _ = line.split("\t", 2)
        words.append(word)
        lemmas.append(get_string_id(lemma) if lemma else 0)
    columns = dict(zip(COLUMNS, table, strict=True))
    rows, lemma_hashes = HashIndex(words), np.array(lemmas, np.uint64)
    return Lexicon(rows, lemma_hashes, vectors=vectors, files=files, hashes=hashes, **columns)

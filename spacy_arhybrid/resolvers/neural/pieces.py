"""Words as the pieces and token types that an encoder reads."""

import unicodedata
import zlib
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...pronouns import PERSONAL_FORMS, THIRD_PERSON_FORMS
from ..tokenization import load_tokenizer

MAX_PIECES_PER_WORD = 8
# No more of a word is read, so that a long URL or hash costs nothing.
MAX_WORD_LENGTH = 100
# An uncased encoder gets a word's case and spacing as its token type.
CASE_COUNT = 3
TOKEN_TYPE_COUNT = 2 * CASE_COUNT
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Separator(IntEnum):
    """The whitespace before a word."""

    NONE = 0
    SPACE = 1
    NEWLINE = 2
    BLANK_LINE = 3


class WordFeatures(NamedTuple):
    piece_count: int
    line_break_count: int  # the pieces before the word's own
    token_type: int
    form: int  # a hash of the word without case or accents
    is_pronoun: bool
    is_third_person: bool


class EncodedText(NamedTuple):
    pieces: np.ndarray
    token_types: np.ndarray
    # By word, from here on.
    first_pieces: np.ndarray
    last_pieces: np.ndarray
    forms: np.ndarray
    is_pronoun: np.ndarray
    is_third_person: np.ndarray


class PieceEncoder:
    """Splits each word by itself, so that the result can be cached."""

    def __init__(self, tokenizer_json: str | bytes, cache_size: int | None = 30_000) -> None:
        self._tokenizer = load_tokenizer(tokenizer_json)
        self.is_uncased = self._tokenizer.token_to_id("[CLS]") is not None
        names = "[CLS] [SEP] [PAD] [UNK] [unused0]" if self.is_uncased else "<s> </s> <pad> <unk> Ċ"
        ids = map(self._tokenizer.token_to_id, names.split())
        self.start_id, self.end_id, self.padding_id, self._unknown_id, self._newline_id = ids
        self._get_word = lru_cache(cache_size)(self._encode_word)

    def encode_text(self, words: Sequence[str], separators: Sequence[int]) -> EncodedText:
        encoded = [self._get_word(*pair) for pair in zip(words, separators, strict=True)]
        pieces, features = zip(*encoded, strict=True)
        columns = np.frombuffer(b"".join(features), np.int32).reshape(len(words), -1).T
        piece_counts, line_break_counts, token_types, forms, is_pronoun, is_third_person = columns
        ends = np.cumsum(piece_counts)
        return EncodedText(
            np.fromiter(chain.from_iterable(pieces), np.int32),
            np.repeat(token_types, piece_counts),
            ends - piece_counts + line_break_counts,
            ends - 1,
            forms,
            is_pronoun > 0,
            is_third_person > 0,
        )

    def _encode_word(self, word: str, separator: int) -> tuple[list[int], bytes]:
        """Return the pieces, and `WordFeatures` as int32 bytes, which concatenate quickly."""
        word = word[:MAX_WORD_LENGTH].translate(STRAIGHT_QUOTES)
        ids = self._tokenizer.encode(" " * bool(separator) + word, add_special_tokens=False).ids
        line_breaks = [self._newline_id] * max(separator - Separator.SPACE, 0)
        pieces = line_breaks + (ids[:MAX_PIECES_PER_WORD] or [self._unknown_id])
        case = 2 if len(word) > 1 and word.isupper() else int(word[0].isupper())
        form = word.lower()
        letters = (c for c in unicodedata.normalize("NFKD", form) if not unicodedata.combining(c))
        features = WordFeatures(
            len(pieces),
            len(line_breaks),
            case + CASE_COUNT * (separator == Separator.NONE) if self.is_uncased else 0,
            zlib.crc32("".join(letters).encode()) >> 1,
            form in PERSONAL_FORMS,
            form in THIRD_PERSON_FORMS,
        )
        return pieces, np.array(features, np.int32).tobytes()


def classify_separator(whitespace: str) -> int:
    """Return the `Separator` that stands for the whitespace before a word."""
    return min(bool(whitespace) + whitespace.count("\n"), Separator.BLANK_LINE.value)

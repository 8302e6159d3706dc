"""Turns spaCy's string hashes into small integers, a whole column at a time."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from spacy.strings import get_string_id

from .arrays import Bools, Ints, build_mask, scatter

_CODE_COUNT = 64
# From this column size, a table over the low bits of a hash rejects most rows before the search.
_MIN_PREFILTER_SIZE = 1000
_BUCKET_COUNT = 4096


class HashIndex:
    """Numbers strings from 1, or as a mapping says. Any other string has the code 0."""

    def __init__(self, strings: Iterable[str] | Mapping[str, int]) -> None:
        # The largest hash closes the list, so that no search runs off its end.
        hashes = np.array([*map(get_string_id, strings), 2**64 - 1], dtype=np.uint64)
        codes = strings.values() if isinstance(strings, Mapping) else range(1, len(hashes))
        order = hashes.argsort()
        self._hashes = hashes[order]
        self._codes = np.array([*codes, 0], dtype=np.intp)[order]

    def __call__(self, hashes: Ints) -> Ints:
        indices = self._hashes.searchsorted(hashes)
        return self._codes[indices] * (self._hashes[indices] == hashes)


class WordSet(HashIndex):
    """A word list, written as one string. Test a word with `in`, a column of hashes with `has`."""

    def __init__(self, words: str) -> None:
        self.words = words.split()
        self._word_set = frozenset(self.words)
        super().__init__(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._word_set

    def has(self, hashes: Ints) -> Bools:
        if hashes.size < _MIN_PREFILTER_SIZE:
            return self._search_hashes(hashes)
        is_member = self._is_bucket_used.take(hashes.astype(np.uint16) & (_BUCKET_COUNT - 1))
        is_member[is_member] = self._search_hashes(hashes[is_member])
        return is_member

    def _search_hashes(self, hashes: Ints) -> Bools:
        return self._hashes[self._hashes.searchsorted(hashes)] == hashes

    @cached_property
    def _is_bucket_used(self) -> Bools:
        return build_mask(_BUCKET_COUNT, self._hashes % _BUCKET_COUNT)


def build_lookup_mask(*codes: int) -> Bools:
    """Return a table that is true at `codes`, to be indexed by a column of codes."""
    return build_mask(_CODE_COUNT, np.array(codes))


def build_lookup_table(values: Mapping[int, int], default: int = 0) -> Ints:
    """Return a table that maps the keys of `values` to their values, and others to `default`."""
    return scatter(_CODE_COUNT, np.array(list(values)), np.array(list(values.values())), default)

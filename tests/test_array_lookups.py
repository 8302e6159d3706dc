"""The vectorized lookups give the same results as the plain operations that they replace."""

import numpy as np
import pytest
from spacy.strings import get_string_id

from spacy_arhybrid.arrays import renumber_rows
from spacy_arhybrid.codes import WordSet


@pytest.mark.parametrize("rows", [[], [7], [9, 4, 9, 200, 4]])
def test_renumber_rows_equals_unique(rows):
    expected = np.unique(np.array(rows, np.intp), return_inverse=True)
    np.testing.assert_equal(renumber_rows(np.array(rows, np.intp)), expected)


@pytest.mark.parametrize("row_count", [10, 20_000])
def test_word_set_marks_only_its_words(row_count):
    word_set = WordSet("word3 word7 word19999 absent")
    words = [f"word{index}" for index in range(row_count)]
    hashes = np.array([get_string_id(word) for word in words], np.uint64)
    assert word_set.has(hashes).tolist() == [word in word_set for word in words]

import numpy as np
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_arhybrid.resolvers.encoder.backbone import EncoderInput
from spacy_arhybrid.resolvers.encoder.backbone.windows import (
    CONTEXT_PIECES,
    WINDOW_PIECES,
    WORD_BYTES,
    compute_window_bounds,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 2**32), st.integers(1, WORD_BYTES + 1), st.sampled_from([0, 0.05, 1]))
def test_every_word_is_owned_once_and_has_context(seed, longest, sentence_rate):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, longest + 1, size=random.integers(1, 900))
    owned = 0
    for start, first_owned, stop in compute_window_bounds(
        sizes, random.random(len(sizes)) < sentence_rate
    ):
        assert start <= first_owned == owned < stop
        assert sizes[start:stop].sum() <= WINDOW_PIECES
        assert start == 0 or sizes[start:first_owned].sum() >= CONTEXT_PIECES
        owned = stop
    assert owned == len(sizes)


def test_windows_are_aligned_with_sentences():
    windows = compute_window_bounds(np.ones(400, dtype=int), np.arange(400) % 20 == 0)
    assert list(windows) == [(0, 0, 240), (160, 240, 400)]


def test_a_short_document_is_one_window():
    assert list(compute_window_bounds(np.ones(254, dtype=int), np.arange(254) % 20 == 0)) == [
        (0, 0, 254)
    ]


def test_whitespace_tokens_are_merged_into_adjacent_words():
    doc = Doc(
        spacy.blank("en").vocab,
        words=[" ", "Go", ".", "\n\n", "It", "'s"],
        spaces=[False] * 6,
        sent_starts=[True, False, False, True, False, False],
    )
    words = EncoderInput.from_docs([doc, doc])
    assert words.words == ["Go", ".", "It", "'s"] * 2
    assert words.spaces.tolist() == [False, True, False, False] * 2
    assert words.sentence_starts.tolist() == [True, False, True, False] * 2
    assert words.segments.tolist() == [0] * 4 + [1] * 4
    assert words.focus.tolist() == [2, 6]

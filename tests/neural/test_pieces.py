"""Pieces and windows. `make test` runs this module on both major versions of tokenizers."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_arhybrid.resolvers.neural.windows import MARKER_COUNT, WindowShape, split_into_windows

pytest.importorskip("tokenizers", reason="needs the neural extra")
from spacy_arhybrid.resolvers.neural.pieces import PieceEncoder, classify_separator

VOCABULARY = "[PAD] [unused0] [UNK] [CLS] [SEP] zoe ' s she ran ##s [ ] sep".split()


def encode_words(words, whitespace):
    model = {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {piece: index for index, piece in enumerate(VOCABULARY)},
    }
    flags = {"clean_text": True, "handle_chinese_chars": True, "lowercase": True}
    config = {
        "version": "1.0",
        "normalizer": {"type": "BertNormalizer", "strip_accents": None, **flags},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": None,
        "model": model,
    }
    encoder = PieceEncoder(json.dumps(config))
    return encoder.encode_text(words, list(map(classify_separator, whitespace)))


def test_line_breaks_are_pieces_before_a_word_and_case_is_its_token_type():
    text = encode_words(["Zoë", "’s", "SHE", "rans"], [" ", "", "\r\n\r\n\r\n", " \n"])
    expected = "zoe ' s [unused0] [unused0] she [unused0] ran ##s".split()
    assert [VOCABULARY[index] for index in text.pieces] == expected
    assert text.first_pieces.tolist() == [0, 1, 5, 7]
    assert text.last_pieces.tolist() == [0, 2, 5, 8]
    assert text.token_types[text.first_pieces].tolist() == [1, 3, 2, 0]
    assert text.is_third_person.tolist() == [False, False, True, False]


def test_a_form_ignores_case_and_accents():
    first, second, third = encode_words(["Zoë", "ZOE", "she"], " " * 3).forms
    assert first == second != third


def test_a_marker_in_the_text_is_text_and_every_word_has_a_piece():
    text = encode_words(["[SEP]", "\u200b"], " " * 2)
    assert [VOCABULARY[index] for index in text.pieces] == ["[", "sep", "]", "[UNK]"]


@settings(derandomize=True)
@given(st.integers(1, 3000), st.integers(96, 512), st.integers(0, 48), st.integers(8, 24))
def test_each_piece_is_read_once_with_its_context(piece_count, width, left, right):
    windows = list(split_into_windows(piece_count, WindowShape(width, left, right)))
    read = [index for window in windows for index in range(window.read_start, window.read_end)]
    assert read == list(range(piece_count))
    for start, read_start, read_end, end in windows:
        assert end - start + MARKER_COUNT <= width
        assert start == max(read_start - left, 0)
        assert end == min(read_end + right, piece_count)

import json

import pytest

from spacy_arhybrid.resolvers.checkpoint import fetch_checkpoint
from spacy_arhybrid.resolvers.encoder.backbone.windows import split_into_windows
lazy from spacy_arhybrid.resolvers.encoder.backbone.tokenizer import PieceTokenizer


@pytest.fixture
def tokenizer_config(encoder):
    return json.loads(fetch_checkpoint().tokenizer.read_bytes())


@pytest.fixture
def get_pieces_by_word(tmp_path):
    def get_pieces(tokenizer_config, words):
        path = tmp_path / "tokenizer.json"
        path.write_text(json.dumps(tokenizer_config))
        pieces_by_id = {id_: piece for piece, id_ in tokenizer_config["model"]["vocab"].items()}
        (window,) = split_into_windows(words, PieceTokenizer(path))
        pieces = [pieces_by_id[id_] for id_ in window.pieces]
        assert (pieces[0], pieces[-1]) == ("<s>", "</s>")
        ranges = zip(window.piece_starts, window.piece_stops, strict=True)
        return ["".join(pieces[start:stop]) for start, stop in ranges]

    return get_pieces


def test_words_get_the_pieces_of_the_running_text(
    tokenizer_config, get_pieces_by_word, create_input
):
    pieces = get_pieces_by_word(tokenizer_config, create_input("I don't like 日本's <mask>"))
    # In the byte-level alphabet, "Ġ" is a space and "æĹ¥æľ¬" is the six bytes of "日本".
    assert pieces == ["I", "Ġdon", "Ġdon't", "Ġlike", "ĠæĹ¥æľ¬", "'s", "Ġ<", "mask", ">"]


def test_special_tokens_in_the_text_are_encoded_as_text(encoder):
    piece_ids, end_offsets = PieceTokenizer(fetch_checkpoint().tokenizer).encode("<s>Hi</s>")
    assert piece_ids.tolist() == [41552, 29, 15698, 30086, 49138, 29, 15698]
    assert end_offsets.tolist() == [1, 2, 3, 5, 7, 8, 9]


def test_saved_truncation_and_prefix_space_do_not_misalign_words(
    tokenizer_config, get_pieces_by_word, create_input
):
    tokenizer_config["pre_tokenizer"]["add_prefix_space"] = True
    tokenizer_config["truncation"] = {"max_length": 2, "strategy": "LongestFirst", "stride": 0}
    pieces = get_pieces_by_word(tokenizer_config, create_input("I saw her."))
    assert pieces == ["ĠI", "Ġsaw", "Ġher", "."]

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from spacy_arhybrid.resolvers.checkpoint import ROBERTA_BASE, ROBERTA_BASE_REVISION
from spacy_arhybrid.resolvers.encoder.backbone import Encoder

SHORT = "The surveyor unrolled her maps, but they were too damp for Wojciech to read."
OTHER = "Close the valve before it overheats."
LONG = " ".join(f"Ship {n} left when its crew had finished their meal." for n in range(50))


def assert_outputs_equal(window_outputs, others):
    window_outputs, others = list(window_outputs), list(others)
    assert len(window_outputs) == len(others) > 0
    for window_output, other in zip(window_outputs, others, strict=True):
        # The shape of a batch can change how a value is rounded.
        for name, value in vars(window_output).items():
            tolerance = {np.uint8: 1, np.float16: 0.02}.get(np.asarray(value).dtype.type, 0)
            np.testing.assert_allclose(value, getattr(other, name), atol=tolerance, strict=True)


def test_words_pool_the_outputs_of_the_whole_model(encoder, create_input):
    transformers = pytest.importorskip("transformers")
    words = create_input(SHORT)
    (window_output,) = encoder.read(*words)

    tokenizer = transformers.AutoTokenizer.from_pretrained(
        ROBERTA_BASE, revision=ROBERTA_BASE_REVISION
    )
    model = transformers.AutoModel.from_pretrained(
        ROBERTA_BASE, revision=ROBERTA_BASE_REVISION, attn_implementation="eager"
    )
    inputs = tokenizer(SHORT, return_tensors="pt")
    output = model.requires_grad_(False)(
        **inputs, output_attentions=True, output_hidden_states=True
    )
    attention = np.concatenate([layer[0].numpy() for layer in output.attentions[:9]])
    for row, pronoun in enumerate(["her", "they"]):
        piece = inputs.char_to_token(SHORT.index(f" {pronoun} ") + 1)
        for word in ["surveyor", "maps", "Wojciech"]:
            start, column = SHORT.index(word), words.words.index(word)
            piece_range = slice(
                inputs.char_to_token(start), inputs.char_to_token(start + len(word) - 1) + 1
            )
            for actual, weights in [
                (window_output.outgoing[row, column], attention[:, piece, piece_range].sum(1)),
                (window_output.incoming[row, column], attention[:, piece_range, piece].mean(1)),
                (window_output.start_attention[row], attention[:, piece, 0]),
            ]:
                np.testing.assert_allclose(actual, 255 * np.sqrt(weights), atol=0.51)
            states = [
                output.hidden_states[layer][0, piece_range].mean(0).numpy() for layer in (6, 8)
            ]
            np.testing.assert_allclose(window_output.states[column], states, atol=0.02)


def test_an_output_does_not_depend_on_the_batch(encoder, create_input):
    offset = len(create_input(OTHER).words)
    (alone,) = encoder.read(*create_input(SHORT))
    _, in_batch, _ = encoder.read(*create_input(OTHER, SHORT, "", OTHER))
    assert_outputs_equal([in_batch], [alone.shift_indices(offset)])


def test_only_windows_that_own_a_requested_word_are_read(shallow_encoder, create_input):
    words = create_input(OTHER, LONG)
    all_outputs = list(shallow_encoder.read(*words))
    assert len(all_outputs) == 4
    assert (
        np.concatenate([window_output.focus for window_output in all_outputs]).tolist()
        == words.focus.tolist()
    )
    assert_outputs_equal(
        shallow_encoder.read(*words, requested_indices=all_outputs[2].focus[:1]), [all_outputs[2]]
    )
    assert list(shallow_encoder.read(*words, requested_indices=[])) == []


@pytest.mark.parametrize(
    "text",
    ["x" * 50_000 + " it", "🙂" * 400 + " it", "<s> </s> <mask> it", "(" * 700 + " it", "No."],
)
def test_unusual_words_are_all_read(shallow_encoder, create_input, text):
    words = create_input(text)
    window_outputs = list(shallow_encoder.read(*words))
    assert sum(
        window_output.stop - window_output.first_owned for window_output in window_outputs
    ) == len(words.words)
    for window_output in window_outputs:
        assert window_output.outgoing.shape == (
            len(window_output.focus),
            window_output.stop - window_output.start,
            24,
        )
        assert np.isfinite(window_output.states).all()


def test_no_words_give_no_outputs(shallow_encoder, create_input):
    assert list(shallow_encoder.read(*create_input("", " \n"))) == []


def test_threads_can_share_an_unpickled_encoder(shallow_encoder, create_input):
    words = create_input(SHORT, OTHER)
    expected = list(shallow_encoder.read(*words))
    saved = pickle.dumps(shallow_encoder)
    assert len(saved) < 1000
    copy = pickle.loads(saved)
    with ThreadPoolExecutor(4) as pool:
        for window_outputs in pool.map(lambda _: list(copy.read(*words)), range(8)):
            assert_outputs_equal(window_outputs, expected)


@pytest.mark.parametrize("mapped_bytes", [1, 1 << 30])
def test_the_cache_gives_the_same_outputs_without_the_weights(
    shallow_encoder, create_input, tmp_path, monkeypatch, mapped_bytes
):
    monkeypatch.setattr(
        "spacy_arhybrid.resolvers.encoder.backbone.cache.MAPPED_BYTES", mapped_bytes
    )
    words = create_input(LONG, "No pronoun here.", SHORT)
    expected = list(shallow_encoder.read(*words))
    assert_outputs_equal(shallow_encoder.read(*words, cache=tmp_path), expected)
    alone = list(shallow_encoder.read(*create_input(SHORT)))
    monkeypatch.setattr(Encoder, "load", None)
    assert_outputs_equal(
        shallow_encoder.read(*words, requested_indices=words.focus[:1], cache=tmp_path),
        expected[:1],
    )
    assert_outputs_equal(shallow_encoder.read(*create_input(SHORT), cache=tmp_path), alone)


def test_the_cache_distinguishes_texts_focus_and_encoders(shallow_encoder, create_input, tmp_path):
    words = create_input(OTHER)
    for reader, batch in [
        (shallow_encoder, words),
        (shallow_encoder, words._replace(focus=[0])),
        (shallow_encoder, words._replace(spaces=~words.spaces)),
        (shallow_encoder, create_input(OTHER.lower())),
        (Encoder(layers=1), words),
    ]:
        assert_outputs_equal(reader.read(*batch, cache=tmp_path), reader.read(*batch))
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.parametrize("kept_bytes", [0, 40, -100])
def test_a_corrupt_cache_file_is_reported(shallow_encoder, create_input, tmp_path, kept_bytes):
    words = create_input(OTHER)
    list(shallow_encoder.read(*words, cache=tmp_path))
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:kept_bytes])
    with pytest.raises(ValueError, match=f"{path.name} is corrupt"):
        list(shallow_encoder.read(*words, cache=tmp_path))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"focus": [-1]}, "indices"),
        ({"spaces": [True]}, "per word"),
        ({"words": [""] * 7}, "empty"),
    ],
)
def test_malformed_words_are_refused(shallow_encoder, create_input, change, message):
    with pytest.raises(ValueError, match=message):
        shallow_encoder.read(*create_input(OTHER)._replace(**change))

import subprocess
import sys

import pytest

from spacy_arhybrid.resolvers import checkpoint
from spacy_arhybrid.resolvers.encoder.backbone import Encoder


@pytest.fixture
def encoder_directory(encoder, tmp_path):
    """Return a directory of links to the real encoder's files."""
    for path in checkpoint.fetch_checkpoint():
        (tmp_path / path.name).symlink_to(path)
    return tmp_path


def replace_link(path, content):
    path.unlink()
    path.write_bytes(content)


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)


def test_without_the_extra_the_error_has_the_install_command():
    result = run_python(
        "import sys; sys.modules['torch'] = None\n"
        "from spacy_arhybrid.resolvers.encoder.backbone import Encoder\n"
        "print('imported'); Encoder()"
    )
    assert result.stdout == "imported\n"
    assert 'pip install ".[encoder]"' in result.stderr.splitlines()[-1]


def test_a_directory_gives_the_same_output_as_the_hub_name(
    encoder_directory, shallow_encoder, create_input
):
    words = create_input("Ada said she would.")
    (actual,), (expected,) = (
        Encoder(str(encoder_directory), layers=2).read(*words),
        shallow_encoder.read(*words),
    )
    assert (actual.outgoing == expected.outgoing).all()


def test_other_weights_are_refused(encoder_directory):
    import numpy as np
    from safetensors.numpy import save

    weights = {"roberta.encoder.layer.0.output.dense.weight": np.ones((2, 2), dtype=np.float32)}
    replace_link(encoder_directory / "model.safetensors", save(weights))
    with pytest.raises(
        ValueError, match=r"not the encoder.*fingerprint \w{16}, not 1d7b179d47e8fc0c"
    ):
        Encoder(str(encoder_directory)).load()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", b'{"model_type": "bert"}', "`model_type` is 'bert'"),
        ("config.json", b"", "is corrupt"),
        ("tokenizer.json", b"{}", "is corrupt"),
        ("model.safetensors", b"version https://git-lfs", "is corrupt"),
    ],
)
def test_invalid_files_are_refused(encoder_directory, file, content, message):
    replace_link(encoder_directory / file, content)
    with pytest.raises(ValueError, match=message):
        Encoder(str(encoder_directory)).load()


def test_a_missing_file_is_named(encoder_directory):
    (encoder_directory / "tokenizer.json").unlink()
    with pytest.raises(FileNotFoundError, match=r"has no tokenizer\.json"):
        Encoder(str(encoder_directory)).load()


def test_a_failed_download_names_cause_and_remedy(encoder, monkeypatch):
    def raise_connection_error(name, file, revision):
        raise ConnectionError("no route")

    monkeypatch.setattr(checkpoint, "hf_hub_download", raise_connection_error)
    with pytest.raises(OSError, match=r"could not be downloaded.*to a directory.*no route"):
        Encoder("example/absent").load()


def test_roberta_base_is_downloaded_at_the_pinned_revision(encoder_directory, monkeypatch):
    revisions = []

    def record_cache_miss(name, file, revision):
        revisions.append(revision)

    def record_download(name, file, revision):
        revisions.append(revision)
        return encoder_directory / file

    monkeypatch.setattr(checkpoint, "try_to_load_from_cache", record_cache_miss)
    monkeypatch.setattr(checkpoint, "hf_hub_download", record_download)
    assert checkpoint.fetch_checkpoint().weights == encoder_directory / "model.safetensors"
    assert revisions == ["e2da8e2f811d1448a5b465c236feacd80ffbac7b"] * 6


@pytest.mark.parametrize("layers", [0, 13])
def test_layers_must_exist(encoder, layers):
    with pytest.raises(ValueError, match="`layers`"):
        Encoder(layers=layers).load()


@pytest.mark.skipif(sys.platform != "linux", reason="spaCy forks its workers only on Linux")
def test_loading_is_quiet_and_a_forked_worker_can_read(shallow_encoder):
    shallow_encoder.load()
    result = run_python(
        """
import os, signal, spacy, torch
from spacy_arhybrid.resolvers.encoder.backbone import Encoder, EncoderInput
torch.set_num_threads(2)
words = EncoderInput.from_docs([spacy.blank("en")("Ada said that she would come. " * 9)])
(expected,) = Encoder(layers=2).read(*words)
if os.fork() == 0:
    signal.alarm(20)
    (actual,) = Encoder(layers=2).read(*words)
    os._exit(int(abs(actual.outgoing.astype(int) - expected.outgoing).mean() > 0.5))
print(os.wait()[1])
"""
    )
    assert result.stdout == "0\n"
    # Python itself warns of forking a process that has threads, from 3.12.
    assert [line for line in result.stderr.splitlines() if "fork" not in line] == []


def test_a_pickle_is_not_loaded_in_place_of_safetensors(encoder_directory):
    (encoder_directory / "model.safetensors").rename(encoder_directory / "pytorch_model.bin")
    with pytest.raises(FileNotFoundError, match=r"has no model\.safetensors"):
        Encoder(str(encoder_directory)).load()


def test_the_checkpoint_is_verified_without_torch(encoder_directory):
    result = run_python(
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from spacy_arhybrid.resolvers.checkpoint import fetch_checkpoint\n"
        f"print(fetch_checkpoint({str(encoder_directory)!r}).weights.name)"
    )
    assert result.stdout == "model.safetensors\n", result.stderr


def test_loading_restores_the_log_level_of_transformers(encoder_directory):
    from transformers import logging

    expected = logging.get_verbosity()
    Encoder(str(encoder_directory), layers=1).load()
    assert logging.get_verbosity() == expected < logging.ERROR

"""`spacy train`, `spacy evaluate` and `spacy package` on a pipeline that holds our components."""

import pytest
import spacy
import srsly
from pipelines import add_chains
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.cli.train import train
from spacy.tokens import DocBin

TEXT = "Marta lost her badge, so Peter lent her a spare key."
CONFIG = """
[nlp]
lang = "en"
pipeline = ["tok2vec", "tagger", "parser", "senter", "hybrid_selector", "error_analyzer"]

[components]
[components.tok2vec]
source = "en_core_web_sm"
[components.tagger]
source = "en_core_web_sm"
[components.parser]
source = "en_core_web_sm"
[components.senter]
factory = "senter"
[components.hybrid_selector]
factory = "hybrid_selector"
[components.error_analyzer]
factory = "error_analyzer"

[training]
frozen_components = ["tok2vec", "tagger", "parser"]
max_steps = 2
eval_frequency = 1
"""


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory, parse):
    """Holds `gold.spacy`, and `model-best` from training a sentence splitter with the plugin."""
    output_directory = tmp_path_factory.mktemp("training")
    gold = output_directory / "gold.spacy"
    DocBin(docs=[add_chains(parse(TEXT), [0, 2, 8])]).to_disk(gold)
    config = spacy.util.load_config(spacy.language.DEFAULT_CONFIG_PATH)
    config.merge(spacy.util.load_config_from_str(CONFIG)).to_disk(output_directory / "config.cfg")
    overrides = {"paths.train": str(gold), "paths.dev": str(gold)}
    train(output_directory / "config.cfg", output_directory, overrides=overrides)
    return output_directory


def test_training_keeps_the_shipped_weights_and_scores_the_links(output_directory):
    trained = spacy.load(output_directory / "model-best")
    shipped = spacy.blank("en").add_pipe("hybrid_selector")
    assert trained.get_pipe("hybrid_selector").to_bytes() == shipped.to_bytes()
    assert trained.meta["performance"]["pronoun_entity"] == 1.0
    assert trained(TEXT)[8]._.referent.text == "Marta"


def test_evaluate_reports_the_scores(output_directory, tmp_path):
    scores = evaluate(
        str(output_directory / "model-best"),
        output_directory / "gold.spacy",
        tmp_path / "scores.json",
    )
    assert scores["pronoun_success"] == scores["coref_conll_f"] == 1.0
    assert "coref_per_system" in (tmp_path / "scores.json").read_text(encoding="utf-8")


def test_a_package_holds_the_weights_and_requires_the_plugin(output_directory, tmp_path):
    package(
        output_directory / "model-best", tmp_path, name="mine", version="1.0.0", create_sdist=False
    )
    packaged = spacy.load(tmp_path / "en_mine-1.0.0" / "en_mine" / "en_mine-1.0.0")
    meta = srsly.read_json(tmp_path / "en_mine-1.0.0" / "meta.json")
    assert any("spacy_arhybrid" in name.replace("-", "_") for name in meta["requirements"])
    assert packaged(TEXT)[2]._.referent.text == "Marta"

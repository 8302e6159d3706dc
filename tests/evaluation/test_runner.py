import pytest
import spacy
from documents import parse_markup, write_to_bytes
from spacy.language import Language
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.evaluation.runner import create_component, parse_without_resolvers


def test_docs_have_the_speakers_and_nothing_of_the_gold(base_nlp, tmp_path):
    speakers = {(0, 7): "Ann", (8, 17): "Tom"}
    gold = parse_markup("[1 I] left. [2 I] stayed.", speakers=speakers)
    # The second run reads the cache.
    for _ in range(2):
        (doc,), _ = parse_without_resolvers([gold], base_nlp, tmp_path)
        assert {(s.start_char, s.end_char): s.label_ for s in doc.spans["speakers"]} == speakers
        assert (list(doc.spans), doc.user_data) == (["speakers"], {})


def test_a_created_component_resolves_markup_like_a_pipeline_component(base_nlp, parse):
    text = "[Irene Vashtel](https://example.org/iv) bought a <b>red</b> **van**. She sold it."
    expected = base_nlp.create_pipe("hybrid_selector", "fast", config={"preset": "fast"})
    actual = create_component(base_nlp, "fast")
    assert corpora.from_doc(actual(parse(text))).links == (
        corpora.from_doc(expected(parse(text))).links
    )


@pytest.mark.parametrize(
    ("command", "option"), [("analyze", "--resolver=accurate"), ("evaluate", "--accurate")]
)
def test_the_encoder_option_reaches_the_accurate_preset(
    base_nlp, tmp_path, monkeypatch, command, option
):
    path = tmp_path / "gold.jsonl"
    path.write_bytes(write_to_bytes([parse_markup("[1 Al] lost [1 his] key.")], "jsonl"))
    configs, create_pipe = [], Language.create_pipe

    def create_fast_pipe(nlp, factory, name, config):
        configs.append(config)
        return create_pipe(nlp, "hybrid_selector", name, config={"preset": "fast"})

    monkeypatch.setattr(spacy, "load", lambda name: base_nlp)
    monkeypatch.setattr(Language, "create_pipe", create_fast_pipe)
    arguments = [command, str(path), "--encoder", "models/roberta"]
    assert "--encoder requires" in CliRunner().invoke(app, arguments).stderr
    assert CliRunner().invoke(app, [*arguments, option]).exit_code == 0
    assert [config for config in configs if "encoder" in config] == [
        {"preset": "accurate", "encoder": "models/roberta"}
    ]

"""A setting that is given together with a saved component is applied or refused."""

import shutil

import pytest
import spacy
from pipelines import build_pipeline, create_empty_vocab, read_results

from spacy_arhybrid.manifests import MANIFEST_NAME

TEXT = "Marta met Anna at the station. She had lost her badge, so the guards stopped her."
HYBRID = "hybrid_selector"
CONFLICTS = [
    (HYBRID, {}, {"preset": "barbu2002"}),
    (HYBRID, {}, {"preset": "fast"}),
    (HYBRID, {"preset": "barbu2002"}, {"preset": "fast"}),
    (HYBRID, {}, {"members": ["hobbs_resolver"]}),
    (HYBRID, {}, {"model": "another_model"}),
    (HYBRID, {}, {"encoder": "another_encoder"}),
    ("voting_selector", {}, {"members": ["hobbs_resolver"]}),
]


def load_with_overrides(directory, name, settings):
    return spacy.load(directory, config={"components": {name: settings}})


@pytest.mark.parametrize(("factory", "saved_settings", "settings"), CONFLICTS)
def test_a_conflicting_setting_is_refused(tmp_path, factory, saved_settings, settings):
    saved = build_pipeline(create_empty_vocab(), factory, **saved_settings)
    saved.to_disk(tmp_path)
    component = build_pipeline(create_empty_vocab(), factory, **settings).get_pipe(factory)
    message = f"conflicts with the saved selector.*Leave out `{next(iter(settings))}`"
    with pytest.raises(ValueError, match=message):
        load_with_overrides(tmp_path, factory, settings)
    with pytest.raises(ValueError, match=message):
        component.from_disk(tmp_path / factory)
    with pytest.raises(ValueError, match=message):
        component.from_bytes(saved.get_pipe(factory).to_bytes())


@pytest.mark.parametrize(
    "settings",
    [{"preset": "balanced"}, {"threshold": 0.9}, {"rewrite_threshold": 0.1}, {"spans_prefix": "x"}],
)
def test_a_compatible_setting_is_applied(base_nlp, parse, tmp_path, settings):
    build_pipeline(create_empty_vocab(), HYBRID).to_disk(tmp_path)
    actual = load_with_overrides(tmp_path, HYBRID, settings)(parse(TEXT))
    expected = build_pipeline(base_nlp.vocab, HYBRID, **settings)(parse(TEXT))
    assert read_results(actual) == read_results(expected)
    assert set(actual.spans) == set(expected.spans)


def test_overridden_genders_are_applied_when_both_values_have_a_dollar_sign(tmp_path):
    build_pipeline(create_empty_vocab(), "hobbs_resolver", genders={"she": ["Ke$ha"]}).to_disk(
        tmp_path
    )
    component = build_pipeline(create_empty_vocab()).add_pipe(
        "hobbs_resolver", config={"genders": {"he": ["A$AP"]}}
    )
    assert component.from_disk(tmp_path / "hobbs_resolver").source.genders == {"he": ["A$AP"]}


def test_a_preset_must_match_the_model(base_nlp, parse, tmp_path):
    saved = build_pipeline(create_empty_vocab(), HYBRID, preset="barbu2002")
    saved.to_disk(tmp_path)
    matching = build_pipeline(base_nlp.vocab, HYBRID, model=str(tmp_path), preset="barbu2002")
    assert read_results(matching(parse(TEXT))) == read_results(saved(parse(TEXT)))
    with pytest.raises(ValueError, match="Leave out `preset`"):
        build_pipeline(base_nlp.vocab, HYBRID, model=str(tmp_path), preset="fast")(parse(TEXT))


@pytest.mark.parametrize("content", ["empty", "damaged", "another preset"])
def test_a_saved_pipeline_loads_whatever_its_model_directory_holds(parse, tmp_path, content):
    model_directory = tmp_path / "model"
    build_pipeline(create_empty_vocab(), HYBRID, preset="barbu2002").to_disk(model_directory)
    nlp = build_pipeline(create_empty_vocab(), HYBRID, model=str(model_directory))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(model_directory)
    model_directory.mkdir()
    if content == "damaged":
        (model_directory / MANIFEST_NAME).write_bytes(b"")
    elif content == "another preset":
        build_pipeline(create_empty_vocab(), HYBRID).to_disk(model_directory)
    expected = read_results(nlp(parse(TEXT)))
    assert read_results(spacy.load(tmp_path / "saved")(parse(TEXT))) == expected
    restored = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert read_results(restored(parse(TEXT))) == expected

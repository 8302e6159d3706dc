"""Selectors in a pipeline: members, thresholds, saving and `model`."""

import shutil

import pytest
import spacy
from pipelines import (
    LIGHT_FACTORIES,
    SELECTORS,
    add_chains,
    assert_consistent,
    build_pipeline,
    create_empty_vocab,
    read_results,
)

from spacy_arhybrid.pipeline.saving import SavedComponent
from spacy_arhybrid.resolvers import MemberState, copy_member
from spacy_arhybrid.resolvers.classic.hobbs import Hobbs
from spacy_arhybrid.selection.presets import CLASSIC

TEXT = (
    "Marta met Anna at the station. She had lost her badge, so the guards stopped her. "
    "They called the office, but it was shut. Marta sighed."
)
SAVING_FACTORIES = [factory for factory in LIGHT_FACTORIES if factory != "error_analyzer"]


def halve_values(state):
    """Return other weights, counts or table cells of the same shape."""
    if isinstance(state, dict):
        # The decision tree's leaves hold counts.
        return {
            key: value // 2 if key == "right" and isinstance(value, int) else halve_values(value)
            for key, value in state.items()
        }
    if isinstance(state, list):
        return list(map(halve_values, state))
    is_real = isinstance(state, float) or getattr(getattr(state, "dtype", None), "kind", "") == "f"
    return state / 2 if is_real else state


def perturb_component(component):
    members = {name: copy_member(member) for name, member in component.members.items()}
    for member in members.values():
        member.load_state(MemberState(**halve_values(vars(member.get_state()))))
    tables, source = halve_values(component.get_tables()), component.source
    component.load_saved(
        SavedComponent(component.factory, {}, None, members, tables, source.lexicon)
    )


def build_perturbed_pipeline(factory, **config):
    nlp = build_pipeline(create_empty_vocab(), factory, **config)
    perturb_component(nlp.get_pipe(factory))
    return nlp


@pytest.fixture
def hobbs_runs(monkeypatch):
    runs, resolve = [], Hobbs.resolve
    monkeypatch.setattr(Hobbs, "resolve", lambda *args: runs.append(1) or resolve(*args))
    return runs


@pytest.mark.parametrize("factory", SELECTORS)
def test_a_selector_alone_runs_private_members_and_adds_no_component(base_nlp, parse, factory):
    nlp = build_pipeline(base_nlp.vocab, factory)
    doc = nlp(parse(TEXT))
    assert nlp.component_names == [factory]
    assert list(doc._.resolver_links) == list(nlp.get_pipe(factory).ensemble.members)
    assert {link.resolver for link in doc._.antecedent_links} == {factory}


@pytest.mark.parametrize("factory", SELECTORS)
def test_links_from_earlier_members_give_the_same_choices(base_nlp, parse, factory):
    alone = build_pipeline(base_nlp.vocab, factory)
    nlp = build_pipeline(base_nlp.vocab, *alone.get_pipe(factory).ensemble.members, factory)
    texts = [TEXT, "Rain fell.", "It is hard to say why the fan lost its blades."]
    for doc, text in zip(nlp.pipe(map(parse, texts)), texts, strict=True):
        actual, expected = read_results(doc), read_results(alone(parse(text)))
        # A rule-based method has a confidence as a component, and none as a private member.
        for name in set(CLASSIC) & set(actual["members"]):
            for link in actual["members"][name]:
                link["confidence"] = None
        assert actual == expected


def test_an_earlier_member_runs_once_and_keeps_its_name(base_nlp, parse, hobbs_runs):
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector")
    nlp.add_pipe("hobbs_resolver", name="trees", first=True)
    members = nlp(parse(TEXT))._.resolver_links
    assert len(hobbs_runs) == 1
    assert "trees" in members
    assert "hobbs_resolver" not in members


def test_a_member_is_run_again_after_the_parse_changes(base_nlp, parse, hobbs_runs):
    doc = build_pipeline(base_nlp.vocab, "hobbs_resolver")(parse(TEXT))
    doc[2].dep_ = "dative"
    assert_consistent(build_pipeline(base_nlp.vocab, "hybrid_selector", preset="fast")(doc))
    assert len(hobbs_runs) == 2


def test_a_member_with_other_settings_or_weights_is_not_used(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "cogniac_resolver", high_precision=True)
    ranker = nlp.add_pipe("ranker_resolver")
    perturb_component(ranker)
    nlp.add_pipe("hobbs_resolver", config={"genders": {"he": ["Anna"]}})
    nlp.add_pipe("hybrid_selector", config={"preset": "fast"})
    actual = read_results(nlp(parse(TEXT)))
    alone = build_pipeline(nlp.vocab, "hybrid_selector", preset="fast")
    assert actual["links"] == read_results(alone(parse(TEXT)))["links"]
    for name in nlp.pipe_names[:3]:
        assert {name, f"hybrid_selector/{name}"} <= set(actual["members"])


def test_a_members_threshold_does_not_hide_its_proposals_from_the_selector(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "ranker_resolver", threshold=1.0)
    nlp.add_pipe("hybrid_selector")
    alone = build_pipeline(nlp.vocab, "hybrid_selector")
    assert read_results(nlp(parse(TEXT)))["links"] == read_results(alone(parse(TEXT)))["links"]


def test_the_threshold_keeps_just_the_links_that_reach_it(base_nlp, parse):
    links = build_pipeline(base_nlp.vocab, "hybrid_selector")(parse(TEXT))._.antecedent_links
    threshold = sorted(link.confidence for link in links)[len(links) // 2]
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver", "hybrid_selector", threshold=threshold)
    doc = nlp(parse(TEXT))
    kept = [link.anaphor.start for link in doc._.antecedent_links]
    assert kept == [link.anaphor.start for link in links if link.confidence >= threshold]
    assert 0 < len(kept) < len(links)
    assert_consistent(doc)


def test_members_can_name_other_systems(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab)
    nlp.add_pipe("external_resolver", name="one")
    nlp.add_pipe("external_resolver", name="two", config={"source": "gold_clusters"})
    nlp.add_pipe("voting_selector", config={"members": ["one", "two", "hobbs_resolver"]})
    doc = nlp(add_chains(parse(TEXT), [(4, 6), 7]))
    assert list(doc._.resolver_links) == ["one", "two", "hobbs_resolver"]
    assert doc[7]._.referent.text == "the station"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"members": ["mitkov_resolver", "external_resolver"]}, "arhybrid train"),
        ({"members": ["mitkov"]}, "neither a resolver.*mitkov_resolver"),
        ({"members": []}, "at least one"),
        ({"members": ["hobbs_resolver"] * 2}, "each once"),
        ({"members": ["hobbs_resolver"], "model": "somewhere"}, "Leave out `members`"),
        ({"preset": "quick"}, "fast"),
    ],
)
def test_bad_members_are_refused(config, message):
    with pytest.raises(ValueError, match=message):
        build_pipeline(create_empty_vocab()).add_pipe("hybrid_selector", config=config)


@pytest.mark.parametrize("factory", SAVING_FACTORIES)
def test_saved_weights_win_over_shipped_ones(factory, tmp_path):
    nlp = build_perturbed_pipeline(factory)
    saved = nlp.get_pipe(factory).to_bytes()
    nlp.initialize()
    nlp.to_disk(tmp_path)
    shipped = build_pipeline(nlp.vocab, factory)
    is_learned = factory in ("ranker_resolver", "decision_tree_resolver", "hybrid_selector")
    assert not is_learned or shipped.get_pipe(factory).to_bytes() != saved
    assert spacy.load(tmp_path).get_pipe(factory).to_bytes() == saved
    assert shipped.from_bytes(nlp.to_bytes()).get_pipe(factory).to_bytes() == saved


def test_a_saved_selector_keeps_its_members_when_no_preset_is_given(base_nlp, parse):
    paper = build_pipeline(base_nlp.vocab, "hybrid_selector", preset="barbu2002")
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector")
    nlp.get_pipe("hybrid_selector").from_bytes(paper.get_pipe("hybrid_selector").to_bytes())
    assert read_results(nlp(parse(TEXT))) == read_results(paper(parse(TEXT)))


@pytest.mark.parametrize("subdirectory", ["", "hybrid_selector"])
def test_model_takes_a_pipeline_or_a_selector_and_outlives_its_directory(
    tmp_path, parse, subdirectory
):
    trained = build_perturbed_pipeline("hybrid_selector")
    trained.to_disk(tmp_path / "trained")
    nlp = build_pipeline(
        trained.vocab, "hybrid_selector", model=str(tmp_path / "trained" / subdirectory)
    )
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "trained")
    assert read_results(spacy.load(tmp_path / "saved")(parse(TEXT))) == read_results(
        trained(parse(TEXT))
    )


def test_a_missing_or_foreign_model_never_falls_back_to_the_preset(base_nlp, parse, tmp_path):
    with pytest.raises(ValueError, match=r"holds no hybrid_selector.*arhybrid train"):
        build_pipeline(base_nlp.vocab, "hybrid_selector", model=str(tmp_path))(parse(TEXT))
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", model=str(tmp_path / "typo"))
    with pytest.raises(ValueError, match=r"typo' does not exist"):
        nlp(parse(TEXT))


def test_a_selector_can_be_taken_from_another_pipeline(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab)
    source = build_pipeline(base_nlp.vocab, "hobbs_resolver", "hybrid_selector")
    nlp.add_pipe("hybrid_selector", name="coref", source=source)
    assert {link.resolver for link in nlp(parse(TEXT))._.antecedent_links} == {"coref"}

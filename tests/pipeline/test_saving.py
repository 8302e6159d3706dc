"""Saved components: manifests, named inputs, and the lexicon that travels with the weights."""

import gzip
import json
import pickle

import pytest
import spacy
from pipelines import build_pipeline, create_empty_vocab, read_results

from spacy_arhybrid.discourse.lexicon import TABLE_FILE, load_lexicon
from spacy_arhybrid.resolvers import copy_member
from spacy_arhybrid.resolvers.ranker import features
from spacy_arhybrid.selection import Ensemble, base, create_ensemble

TEXT = "Marta met Peter at the station. She had lost her badge, so the guards stopped her."
TREE, HYBRID = "decision_tree_resolver", "hybrid_selector"
TREE_FILE = f"members/0_{TREE}/parameters.json"


def edit_json(**fields):
    return lambda data: json.dumps(json.loads(data) | fields).encode()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("manifest.json", lambda data: b"", "damaged.*manifest.json is missing or invalid"),
        ("manifest.json", lambda data: b"[1, 2]", "damaged.*manifest.json is missing or invalid"),
        ("manifest.json", edit_json(version=3, files=None), "format version 3.*Upgrade"),
        ("manifest.json", edit_json(factory="ranker_resolver"), "saved by a ranker_resolver"),
        (TREE_FILE, lambda data: data[:-20], f"damaged.*{TREE_FILE} does not have the hash"),
        ("lexicon/vectors.npy", lambda data: data + b"0", "vectors.npy does not have the hash"),
    ],
)
def test_a_damaged_or_newer_directory_is_refused(tmp_path, name, change, message):
    build_pipeline(create_empty_vocab(), TREE).to_disk(tmp_path)
    path = tmp_path / TREE / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ValueError, match=message):
        spacy.load(tmp_path)


@pytest.mark.parametrize("name", ["manifest.json", TREE_FILE, "tables.json"])
def test_a_missing_file_is_not_replaced_by_packaged_weights(tmp_path, name):
    build_pipeline(create_empty_vocab(), TREE).to_disk(tmp_path)
    (tmp_path / TREE / name).unlink()
    with pytest.raises(ValueError, match=f"{name} is missing"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("length", [0, 10, -20])
def test_truncated_bytes_are_refused(length):
    component = build_pipeline(create_empty_vocab(), TREE).get_pipe(TREE)
    with pytest.raises(ValueError, match="damaged"):
        component.from_bytes(component.to_bytes()[:length])


@pytest.mark.parametrize(
    ("loader_name", "text"),
    [
        ("load_split_weights", "Hanna met Felix at the station. They left together."),
        ("load_participant_weights", "Anika: I sent it.\nBruno: I missed it. Can you resend?"),
    ],
)
def test_a_saved_selector_keeps_its_links_when_shared_weights_are_refitted(
    base_nlp, parse, monkeypatch, loader_name, text
):
    nlp = build_pipeline(base_nlp.vocab, HYBRID, preset="fast")
    expected, saved = read_results(nlp(parse(text))), nlp.get_pipe(HYBRID).to_bytes()
    refitted = json.loads(json.dumps(getattr(base, loader_name)()), parse_float=lambda _: -1.0)
    monkeypatch.setattr(base, loader_name, lambda: refitted)
    upgraded = build_pipeline(base_nlp.vocab, HYBRID, preset="fast")
    assert read_results(upgraded(parse(text))) != expected
    upgraded.get_pipe(HYBRID).from_bytes(saved)
    assert read_results(upgraded(parse(text))) == expected


def test_a_members_manifest_names_its_inputs_its_files_and_its_lexicon(tmp_path):
    build_pipeline(create_empty_vocab(), HYBRID, preset="fast").to_disk(tmp_path)
    directories = json.loads((tmp_path / HYBRID / "manifest.json").read_bytes())["members"]
    path = tmp_path / HYBRID / directories["ranker_resolver"] / "manifest.json"
    manifest = json.loads(path.read_bytes())
    assert list(manifest["inputs"]["0/candidate"].items())[:2] == [("kind", 7), ("form", 40)]
    assert list(manifest["files"]) == ["weights.safetensors"]
    assert manifest["lexicon"] == load_lexicon().hashes


def change_pair_features(monkeypatch, change):
    original = features.compute_pair_features
    monkeypatch.setattr(
        features, "compute_pair_features", lambda discourse: change(original(discourse))
    )


def test_saved_weights_follow_their_inputs_by_name(base_nlp, parse, tmp_path, monkeypatch):
    nlp = build_pipeline(base_nlp.vocab, "ranker_resolver")
    expected = nlp(parse(TEXT))._.antecedent_links
    data = nlp.get_pipe("ranker_resolver").to_bytes()
    change_pair_features(monkeypatch, lambda columns: dict(reversed(columns.items())))
    actual = nlp.get_pipe("ranker_resolver").from_bytes(data)(parse(TEXT))._.antecedent_links
    assert [link.antecedent.start for link in actual] == [e.antecedent.start for e in expected]
    assert [link.confidence for link in actual] == pytest.approx(
        [link.confidence for link in expected], abs=1e-5
    )


def test_an_input_that_the_weights_lack_is_an_error(base_nlp, parse, monkeypatch):
    change_pair_features(monkeypatch, lambda columns: columns | {"novelty": columns["gender"]})
    with pytest.raises(ValueError, match=r"other inputs.*novelty"):
        build_pipeline(base_nlp.vocab, "ranker_resolver")(parse(TEXT))


@pytest.fixture(scope="module")
def swapped_lexicon():
    """The packaged lexicon with the rows of "marta" and "peter" exchanged."""
    files = load_lexicon().files
    table = gzip.decompress(files[TABLE_FILE]).replace(b"\nmarta\t", b"\n@\t")
    table = table.replace(b"\npeter\t", b"\nmarta\t").replace(b"\n@\t", b"\npeter\t")
    return load_lexicon(files | {TABLE_FILE: gzip.compress(table, 1)})


def test_a_saved_selector_keeps_the_lexicon_that_it_was_trained_with(
    parse, swapped_lexicon, tmp_path
):
    nlp, packaged = (
        build_pipeline(create_empty_vocab(), HYBRID, preset="fast"),
        create_ensemble("fast"),
    )
    members = {name: copy_member(member) for name, member in packaged.members.items()}
    for member in members.values():
        member.lexicon_hashes = member.lexicon_hashes and swapped_lexicon.hashes
    assert nlp(parse(TEXT))[7]._.referent.text == "Marta"
    nlp.get_pipe(HYBRID).ensemble = Ensemble(members, packaged.tables, None, swapped_lexicon)
    nlp.to_disk(tmp_path)
    for restored in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert restored(parse(TEXT))[7]._.referent.text == "Peter"
        assert read_results(restored(parse(TEXT))) == read_results(nlp(parse(TEXT)))


def test_a_member_with_another_lexicon_is_refused(swapped_lexicon):
    packaged = create_ensemble("fast")
    selector = build_pipeline(create_empty_vocab(), HYBRID, preset="fast").get_pipe(HYBRID)
    with pytest.raises(ValueError, match="trained with another lexicon"):
        selector.ensemble = Ensemble(packaged.members, packaged.tables, None, swapped_lexicon)

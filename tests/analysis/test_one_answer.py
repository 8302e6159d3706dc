"""Every interface gives the same figures and errors for the same output on the same gold."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from documents import add_gold, parse_markup, write_to_bytes
from spacy.tokens import DocBin
from spacy.training import Example
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.analysis import analyze
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.corpora import Format

# With a singleton, a mention that cuts a token, a split antecedent, and unmarked mentions.
STORY = (
    "[1 Marta] met [2 Peter] in [3 Oslo]. [4 They] took [5 a taxi], and [5 it] broke down. "
    "[1 She] left [6 the key]s in a bag, and it tore. [2 Peter] lost [6 them], so [2 he] cried. "
    "[5 The taxi] was towed."
)
ERROR_FIELDS = ("document", "kind", "anaphor", "antecedent", "expected")


def run_json(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout or "null")


def list_errors(records, fields=ERROR_FIELDS):
    return [[record[field] for field in fields] for record in records]


def create_analyzer(base_nlp, selector_config=None, **config):
    nlp = spacy.blank("en", vocab=base_nlp.vocab)
    nlp.add_pipe("hybrid_selector", "fast", config={"preset": "fast", **(selector_config or {})})
    nlp.add_pipe("error_analyzer", config=config)
    return nlp


@pytest.fixture
def write_gold(tmp_path, monkeypatch, base_nlp):
    monkeypatch.chdir(tmp_path)
    model = base_nlp.pipeline

    def load_model(name):
        nlp = spacy.blank("en", vocab=base_nlp.vocab)
        for component_name, _ in model:
            nlp.add_pipe(component_name, source=base_nlp)
        return nlp

    monkeypatch.setattr(spacy, "load", load_model)

    def write_documents(**fields):
        story = parse_markup(STORY, "story", genre="fiction", **fields)
        marta, peter, _, they = (chain[0] for chain in story.clusters[:4])
        story.set_annotation(story.clusters, split_antecedents={they: [marta, peter]})
        manual = corpora.read(Path(__file__).parents[2] / "assets" / "manual.jsonl")[0]
        documents = [story, replace(manual, **fields)]
        Path("gold.jsonl").write_bytes(write_to_bytes(documents, Format.JSONL))
        return corpora.read("gold.jsonl")

    return write_documents


@pytest.mark.parametrize(
    ("fields", "options", "config"),
    [
        ({}, "", {}),
        ({"complete": False}, "", {}),
        ({}, "--partial-gold", {"partial_gold": True}),
        ({}, "--no-singletons", {"singletons": False}),
    ],
)
def test_all_routes_agree(write_gold, base_nlp, fields, options, config):
    gold = write_gold(**fields)
    expected = run_json(f"analyze gold.jsonl --resolver fast --json {options}")
    scores = expected["scores"]["fast"]
    assert {error["kind"] for error in expected["errors"]} >= {"wrong", "recall", "precision"}

    for output in ("out.jsonl", "out.spacy"):
        run_json(f"resolve gold.jsonl --preset fast -o {output}")
        assert run_json(f"score gold.jsonl {output} --json {options}") == scores
        from_file = run_json(f"analyze gold.jsonl fast={output} --json {options}")
        assert from_file["scores"]["fast"] == scores
        assert list_errors(from_file["errors"]) == list_errors(expected["errors"])

    evaluated = run_json(f"evaluate gold.jsonl -o - {options}")["corpora"]["gold.jsonl"]["scores"]
    assert evaluated["fast"].items() >= scores["pronouns"].items()
    # `evaluate` gives no chain scores on partial gold.
    is_complete = "conll_with_unmarked" not in scores
    assert evaluated["fast"].get("conll") == (scores["conll"]["f"] if is_complete else None)

    nlp = create_analyzer(base_nlp, **config)
    references = corpora.parse(gold, base_nlp).docs
    docs = list(nlp.pipe(doc.copy() for doc in references))
    assert nlp.get_pipe("error_analyzer").analyze(docs).to_json()["scores"]["fast"] == scores
    assert sum((doc._.errors.counts("kind") for doc in docs), Counter()) == Counter(
        error["kind"] for error in expected["errors"]
    )
    assert [doc._.errors[0].document for doc in docs] == [document.id for document in gold]
    from_spacy = nlp.evaluate([Example(base_nlp(doc.text), doc) for doc in references])
    summary = scores["pronouns"] | {"conll": scores["conll"]["f"]}
    assert from_spacy["coref_per_system"]["fast"] == summary


@pytest.mark.parametrize("matching", ["exact", "head", "partial"])
def test_chain_results_do_not_depend_on_the_format_of_the_output(write_gold, matching):
    write_gold()
    options = f"--json --matching {matching}"
    results = [run_json(f"analyze gold.jsonl --resolver fast {options}")]
    for output in ("out.jsonl", "out.conll"):
        run_json(f"resolve gold.jsonl --preset fast -o {output}")
        results.append(run_json(f"analyze gold.jsonl fast={output} {options}"))
        assert run_json(f"score gold.jsonl {output} {options}") == results[-1]["scores"]["fast"]
    assert len({result["scores"]["fast"]["conll"]["f"] for result in results}) == 1
    counts = [Counter(e["kind"] for e in r["errors"] if e["level"] == "chain") for r in results]
    assert counts[0] == counts[1] == counts[2]


def test_a_converted_file_keeps_its_ids_and_completeness_on_docs(write_gold, base_nlp):
    write_gold(complete=False)
    run_json("convert gold.jsonl -o gold.spacy")
    doc = next(DocBin().from_disk("gold.spacy").get_docs(base_nlp.vocab))
    errors = create_analyzer(base_nlp)(base_nlp(doc))._.errors
    assert errors.counts("document").keys() == {"story"}
    assert errors.counts("genre").keys() == {"fiction"}
    assert not errors.filter(kind="spurious")


def test_edited_span_groups_replace_the_stored_chains(base_nlp, parse):
    doc = add_gold(parse("Marta lost her key."), "[1 Marta] lost [1 her] key.")
    doc.spans["gold_clusters_1"] = [doc[0:1]]
    (error,) = create_analyzer(base_nlp)(doc)._.errors.filter(level="pronoun")
    assert (error.kind, error.document) == ("spurious", "story")


def test_a_doc_without_an_id_is_named_by_its_first_words(base_nlp, parse):
    doc = parse("Marta lost her key.")
    doc.spans["gold_clusters_1"] = [doc[0:1]]
    assert create_analyzer(base_nlp)(doc)._.errors[0].document.startswith("Marta lost her key. (")


def test_a_components_singletons_are_scored_as_in_its_file(base_nlp, parse):
    gold = parse_markup(STORY)
    nlp = create_analyzer(base_nlp, {"singletons": True})
    doc = nlp(parse(gold.text))
    result = analyze([gold], {"file": [corpora.from_doc(doc, gold.id)]}, [doc])
    assert any(len(chain) == 1 for chain in result.documents[0].systems["fast"].clusters)
    assert result.get_scores("fast") == result.get_scores("file")


def test_stated_partial_gold_leaves_unmarked_mentions_out_of_chain_scores():
    gold = parse_markup("[1 Al] got a pen. [1 He] lost it.", complete=False)
    systems = {"system": [parse_markup("[1 Al] got [2 a pen]. [1 He] lost [2 it].")]}
    stated = analyze([gold], systems).get_scores("system")
    detected = analyze([replace(gold, completeness_detected=True)], systems).get_scores("system")
    assert stated["conll"]["f"] == 1
    assert stated["conll_with_unmarked"] == detected["conll"]
    assert detected["muc"]["p"] == 0.5


def test_partial_gold_still_counts_a_marked_mention_with_other_boundaries():
    gold = parse_markup("[1 The old man] got a pen. [1 He] left.", complete=False)
    system = parse_markup("The old [1 man] got a pen. [1 He] left.")
    assert analyze([gold], {"system": [system]}).get_scores("system")["mentions"]["p"] == 0.5


def test_a_doc_is_scored_on_the_tokens_of_its_file(base_nlp):
    tokens = [(0, 8), (9, 13), (14, 17), (18, 21)]
    gold = parse_markup("[1 Ann-Lena] lost [1 her] key", tokens=tokens)
    system = parse_markup("Ann-[1 Lena] lost [1 her] key")
    doc = base_nlp.make_doc(gold.text)
    corpora.add_clusters(doc, gold)
    corpora.add_clusters(doc, system, "other")
    analyzer = spacy.blank("en").add_pipe("error_analyzer", config={"systems": {"s": "other"}})
    scores = analyzer.analyze([doc]).get_scores("s")
    assert scores == analyze([gold], {"s": [system]}).get_scores("s")
    assert scores["conll"]["f"] == 1

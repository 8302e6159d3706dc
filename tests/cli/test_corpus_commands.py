"""Which chains `score`, `analyze` and `convert` read, and what `convert` keeps."""

import gzip
import json
from pathlib import Path

import pytest
import spacy
from documents import parse_markup, write_to_bytes
from invocation import run_command
from spacy.tokens import DocBin, Span

from spacy_arhybrid import corpora

GOLD = parse_markup("[1 Zoé] met [2 Bob]. [1 She] likes [2 him].", "a")
RECORD = json.loads(write_to_bytes([GOLD], "jsonl"))
PREDICTED = [[[0, 3], [13, 16]]]


@pytest.fixture(autouse=True)
def create_gold_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for format in ("jsonl", "conll", "spacy"):
        Path(f"gold.{format}").write_bytes(write_to_bytes([GOLD], format))


def get_muc_recall(arguments):
    return json.loads(run_command(f"score --json {arguments}").stdout)["muc"]["r"]


def save_record(name, record):
    Path(name).write_text(json.dumps(record))


def convert_record(record, options=""):
    save_record("input.jsonl", record)
    return json.loads(run_command(f"convert input.jsonl {options}").stdout)


def save_doc(name, doc):
    DocBin(docs=[doc], store_user_data=True).to_disk(name)


def load_doc(name):
    [doc] = DocBin().from_disk(name).get_docs(spacy.blank("en").vocab)
    return doc


@pytest.mark.parametrize("gold", ["gold.jsonl", "gold.conll", "gold.spacy"])
@pytest.mark.parametrize("key", ["predicted_clusters", "our_predicted_clusters"])
@pytest.mark.parametrize("base", [RECORD, {"text": GOLD.text}], ids=["copied gold", "no gold"])
def test_predictions_are_scored_and_swapped_arguments_are_refused(gold, key, base):
    save_record("system.jsonl", base | {key: PREDICTED})
    assert get_muc_recall(f"{gold} system.jsonl") == 0.5
    for command in ("score", "analyze", "convert --gold"):
        assert "look swapped" in run_command(f"{command} system.jsonl {gold}", status=1).stderr
    assert get_muc_recall(f"system.jsonl {gold} --gold-prefix {key}") == 1


@pytest.mark.parametrize("output", ["converted.jsonl", "converted.spacy"])
def test_swapped_arguments_are_refused_after_conversion(output):
    links = [{"anaphor": [13, 16], "antecedent": [0, 3]}]
    save_record("s.jsonl", RECORD | {"predicted_clusters": PREDICTED, "predicted_links": links})
    run_command(f"convert s.jsonl --system -o {output}")
    assert get_muc_recall(f"gold.jsonl {output}") == 0.5
    assert "look swapped" in run_command(f"score {output} gold.jsonl", status=1).stderr


def test_swapped_docbin_with_stored_results_is_refused(parse):
    doc = parse(GOLD.text)
    corpora.add_clusters(doc, GOLD)
    save_doc("system.spacy", spacy.blank("en").add_pipe("hobbs_resolver")(doc))
    assert "look swapped" in run_command("score system.spacy gold.spacy", status=1).stderr
    run_command("score system.spacy system.spacy")


@pytest.mark.parametrize("gold", ["gold.jsonl", "gold.conll", "gold.spacy"])
def test_plain_gold_scores_against_itself(gold):
    assert get_muc_recall(f"gold.jsonl {gold}") == 1
    assert "identical to the gold's" in run_command(f"score {gold} {gold}").stderr


def test_several_prediction_keys_need_a_prefix():
    save_record("s.jsonl", RECORD | {"predicted_clusters": [], "our_predicted_clusters": PREDICTED})
    assert "--system-prefix" in run_command("score gold.jsonl s.jsonl", status=1).stderr
    assert get_muc_recall("gold.jsonl s.jsonl --system-prefix our_") == 0.5


@pytest.mark.parametrize("command", ["score gold.conll", "convert --system"])
def test_copied_gold_beside_an_unknown_chain_key_is_refused(command):
    save_record("system.jsonl", RECORD | {"output": PREDICTED})
    assert "'output'" in run_command(f"{command} system.jsonl", status=1).stderr


def test_system_directory_with_an_unprocessed_file_is_refused():
    other = json.loads(write_to_bytes([parse_markup("[1 Al] ran.", "b")], "jsonl"))
    save_record("both.json", [RECORD, other])
    Path("system").mkdir()
    save_record("system/a.jsonl", RECORD | {"predicted_clusters": PREDICTED})
    save_record("system/b.jsonl", other)
    assert "b.jsonl has only a copy" in run_command("score both.json system", status=1).stderr


def test_jsonl_to_jsonl_keeps_the_record():
    link = {"anaphor": [13, 16], "antecedent": [0, 3], "resolver": "mine"}
    record = RECORD | {
        "id": 7,
        "clusters": RECORD["clusters"][::-1],
        "cluster_labels": ["Bob", "Zoé"],
        "links": [link],
        "predicted_clusters": PREDICTED,
        "meta": {"tags": [None, "\ud83d"]},
        "genre": None,
    }
    assert convert_record(record) == record
    assert convert_record(record, "--partial-gold") == record | {"complete": False}


def test_selected_chains_displace_the_gold_without_losing_it():
    record = RECORD | {"our_predicted_clusters": PREDICTED}
    expected = record | {"clusters": PREDICTED, "original_clusters": RECORD["clusters"]}
    assert convert_record(record, "--system") == expected


def test_repaired_chains_are_written_repaired():
    record = RECORD | {"clusters": [[[0, 4], [13, 16]], []], "url": "x"}
    assert convert_record(record) == record | {"clusters": PREDICTED}


def test_word_layout_keeps_its_keys_and_reindexes_other_chains():
    record = {
        "doc_key": "a",
        "sentences": [["[CLS]", "An", "##n", "saw", "her", "[SEP]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 2],
        "speakers": [["-"] * 6],
        "clusters": [[[1, 2]]],
        "predicted_clusters": [[[1, 2], [4, 4]]],
    }
    assert convert_record(record, "--to jsonl-tokens") == record
    by_offsets = convert_record(record)
    assert by_offsets["predicted_clusters"] == [[[0, 3], [8, 11]]]
    assert by_offsets["speakers"] == record["speakers"]
    by_words = convert_record(by_offsets, "--to jsonl-tokens")
    assert by_words["predicted_clusters"] == [[[0, 0], [2, 2]]]


def test_docbin_to_docbin_keeps_all_annotation(parse):
    doc = spacy.blank("en").add_pipe("hobbs_resolver")(parse(GOLD.text))
    corpora.add_clusters(doc, GOLD)
    doc.ents = [Span(doc, 2, 3, "PERSON", kb_id="Q1")]
    doc.spans["sc"] = [Span(doc, 0, 2, "EVENT")]
    doc.spans["gold_clusters_1"].attrs["note"] = "checked"
    doc.cats, doc.user_data["url"] = {"news": 1.0}, "x"
    save_doc("input.spacy", doc)
    original = load_doc("input.spacy")
    for number, options in enumerate(("", "--system")):
        run_command(f"convert input.spacy -o {number}.spacy {options}")
        copy = load_doc(f"{number}.spacy")
        for name in copy.spans.keys() - original.spans.keys():
            del copy.spans[name]
        assert copy.to_json() == original.to_json()
        assert copy.user_data.items() >= original.user_data.items()
    assert load_doc("0.spacy").spans["gold_clusters_1"].attrs == {"note": "checked"}


def test_selected_span_groups_displace_the_gold_without_losing_it():
    doc = load_doc("gold.spacy")
    doc.spans["mine_1"] = [doc[1:2]]
    save_doc("input.spacy", doc)
    run_command("convert input.spacy --prefix mine -o output.spacy")
    assert corpora.read("output.spacy")[0].clusters == [[(4, 7)]]
    assert corpora.read("output.spacy", "original_gold_clusters")[0].clusters == GOLD.clusters


def test_output_suffix_selects_compression():
    run_command("convert gold.jsonl -o output.conll.gz")
    assert gzip.decompress(Path("output.conll.gz").read_bytes()) == Path("gold.conll").read_bytes()


@pytest.mark.parametrize("command", ["score {} {}", "analyze {} {}", "convert {}", "evaluate {}"])
def test_encoding_option(command):
    Path("latin.conll").write_bytes(write_to_bytes([GOLD], "conll").decode().encode("latin-1"))
    command = command.replace("{}", "latin.conll")
    assert "--encoding" in run_command(command, status=1).stderr
    run_command(f"{command} --encoding latin-1")


def test_system_encoding_overrides_encoding():
    Path("latin.conll").write_bytes(write_to_bytes([GOLD], "conll").decode().encode("latin-1"))
    assert get_muc_recall("latin.conll gold.jsonl --encoding latin-1 --system-encoding utf-8") == 1


def test_completeness_options_override_detection():
    markup = "[1 Ann] found {} and kept {}. "
    Path("partial.conll").write_bytes(
        write_to_bytes([parse_markup(markup.format("a key", "it") * 12)], "conll")
    )
    system = parse_markup(markup.format("[2 a key]", "[2 it]") * 12)
    Path("system.conll").write_bytes(write_to_bytes([system], "conll"))
    command = "score partial.conll system.conll"
    detected = run_command(command)
    assert "read as partial" in detected.stderr
    partial, complete = (
        run_command(f"{command} --{name}-gold").stdout.split("Third-person")
        for name in ("partial", "complete")
    )
    # Only a statement changes the chain scores; a detection changes the pronoun scores.
    assert detected.stdout.split("Third-person") == [complete[0], partial[1]]
    assert partial[0] != complete[0]
    assert detected.stdout != run_command(f"{command} --complete-gold").stdout
    run_command(f"{command} --partial-gold --complete-gold", status=2)


def test_record_without_predictions_does_not_fall_back_to_its_gold():
    save_record("gold.json", [RECORD, RECORD])
    save_record("system.json", [RECORD | {"predicted_clusters": PREDICTED}, RECORD])
    stderr = run_command("score gold.json system.json", status=1).stderr
    assert 'item 2: there is no "predicted_clusters"' in stderr


@pytest.mark.parametrize("option", ["--max-length=5", "--text-field=body"])
@pytest.mark.parametrize("prefix", ["", "our_"])
def test_failed_records_are_not_scored_as_copied_gold(run_resolve, option, prefix):
    assert run_resolve("gold.jsonl", option, "--field-prefix", prefix, "-o", "f.jsonl").exit_code
    for command in (
        "score gold.jsonl f.jsonl",
        "score gold.jsonl f.jsonl --allow-unpaired",
        "convert f.jsonl --gold gold.jsonl",
    ):
        assert "failed on 1 of 1 records" in run_command(command, status=1).stderr


def test_allow_unpaired_scores_a_failed_record_as_empty():
    other = RECORD | {"id": "b"}
    save_record("both.json", [RECORD, other])
    predictions = [{"predicted_clusters": RECORD["clusters"]}, {"predicted_clusters": None}]
    save_record("s.json", [RECORD | predictions[0], other | predictions[1]])
    stderr = run_command("score both.json s.json", status=1).stderr
    assert "failed on 1 of 2 records" in stderr
    assert "--allow-unpaired" in stderr
    assert get_muc_recall("both.json s.json --allow-unpaired") == 0.5


def test_convert_reports_omitted_predictions():
    save_record("s.jsonl", RECORD | {"predicted_clusters": PREDICTED})
    stderr = run_command("convert s.jsonl --to conllu").stderr
    assert "left out those in 'predicted_clusters'" in stderr
    assert "--system" in stderr
    for options in ("--to jsonl", "--to conllu --system"):
        assert run_command(f"convert s.jsonl {options}").stderr == ""


@pytest.mark.parametrize("command", ["score latin.jsonl", "convert --gold latin.jsonl"])
def test_a_mismatch_of_encodings_names_system_encoding(command):
    Path("latin.jsonl").write_text(Path("gold.jsonl").read_text("utf-8"), "latin-1")
    command += " gold.jsonl --encoding latin-1"
    assert "--system-encoding" in run_command(command, status=1).stderr
    run_command(f"{command} --system-encoding utf-8")

import bz2
import gzip
import io
import json
import lzma
import zipfile
from compression import zstd
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_arhybrid import corpora
from spacy_arhybrid.cli.app import app
from spacy_arhybrid.cli.resolve import workers

TEXT = "Daniel parked his van."
RESOLVED = "Daniel parked Daniel's van."
RECORD = json.dumps({"text": TEXT})


def test_line_terminators_are_kept_and_the_byte_order_mark_is_not(run_resolve):
    result = run_resolve(input=f"\ufeff{TEXT}\r\n\r\nThe end.\r".encode())
    assert result.stdout_bytes == f"{RESOLVED}\r\n\r\nThe end.\r".encode()
    assert result.stderr == ""


def test_several_texts_are_separated_by_a_newline(run_resolve):
    assert run_resolve("a.txt", "-", input="The end.").stdout == f"{RESOLVED}\nThe end."


def test_each_line_as_a_document(run_resolve):
    result = run_resolve("--input-format", "lines", input=f"{TEXT}\n\nHe left.\n")
    assert result.stdout == f"{RESOLVED}\n\nHe left.\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_requires_the_encoding_option(run_resolve, tmp_path, encoding):
    (tmp_path / "b.txt").write_text(f"Café\n\n{TEXT}", encoding)
    assert "b.txt:1: this is not utf-8 text" in run_resolve("b.txt").stderr
    assert run_resolve("b.txt", "--encoding", encoding).stdout == f"Café\n\n{RESOLVED}"


def test_entities_are_written_beside_a_field_of_that_name(run_resolve):
    line = json.dumps({"text": "Daniel parked his van.", "entities": []})
    record = json.loads(run_resolve("--input-format", "jsonl", input=line).stdout)
    [entity] = record["predicted_entities"]
    assert (entity["name"], entity["kind"], record["entities"]) == ("Daniel", "person", [])
    assert [mention["text"] for mention in entity["mentions"]] == ["Daniel", "his"]


def test_a_split_antecedent_is_explained_with_all_its_parts(run_resolve):
    output = run_resolve("--explain", input="Hanna met Felix at the station. They took a taxi.")
    assert '"They": "Hanna" and "Felix", confidence' in output.stdout


def test_fields_pass_through_exactly(run_resolve):
    fields = f'{{"price": 1.10, "links": ["x"], "body": "{TEXT}"'
    result = run_resolve("--text-field", "body", input=f"\n{fields}}}\r\n\r\n")
    assert result.stdout.startswith(fields)
    record = json.loads(result.stdout)
    assert record["resolved_text"] == RESOLVED
    assert record["predicted_clusters"] == [[[0, 6], [14, 17]]]
    assert record["predicted_links"][0]["referent"] == [0, 6]
    assert record["resolved_edits"][0]["new"] == "Daniel's"


def test_an_existing_field_is_never_overwritten(run_resolve):
    line = json.dumps({"text": TEXT, "resolved_text": "mine"})
    assert "--field-prefix" in run_resolve(input=line).stderr
    record = json.loads(run_resolve("--field-prefix", "new_", input=line).stdout)
    assert (record["resolved_text"], record["new_resolved_text"]) == ("mine", RESOLVED)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": ', "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"body": "x"}', "--text-field"),
        (b'{"text": null}', "must be a string"),
        (b'{"text": "\\ud83d"}', "unpaired surrogate"),
        (b'{"text": "caf\xe9"}', "--encoding"),
    ],
)
def test_a_failed_record_keeps_its_position_and_the_others_are_written(run_resolve, line, message):
    Path("in.jsonl").write_bytes(b"%s\n\n%s\n%s" % (RECORD.encode(), line, RECORD.encode()))
    result = run_resolve("in.jsonl", "-o", "out.jsonl")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "in.jsonl:3: " in result.stderr
    assert message in result.stderr
    first, failed, last = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert first["resolved_text"] == last["resolved_text"] == RESOLVED
    if isinstance(failed, dict):
        assert failed.pop("predicted_clusters") is None
    if message == "not valid JSON":
        assert failed == {"unparsed_line": line.decode().strip()}
    else:
        assert failed == json.loads(line.decode(errors="surrogateescape"))
    text_lines = run_resolve("in.jsonl", "-f", "text").stdout_bytes.splitlines()
    assert text_lines[::2] == [RESOLVED.encode()] * 2


@pytest.mark.parametrize("process_count", ["1", "2"])
def test_a_line_over_the_limit_is_copied_unchanged(run_resolve, process_count):
    options = ("--input-format", "lines", "--max-length", "30", "-n", process_count)
    result = run_resolve(*options, input=f"{TEXT}\n{TEXT * 3}\n{TEXT}\n")
    assert (result.exit_code, result.stdout) == (1, f"{RESOLVED}\n{TEXT * 3}\n{RESOLVED}\n")
    assert "<stdin>:2: the text is longer" in result.stderr


def test_failed_files_do_not_stop_a_directory(run_resolve):
    Path("0.txt").write_bytes(b"caf\xe9")
    Path("1.txt").write_bytes(b"%PDF-1.4")
    Path("2.txt.gz").write_bytes(gzip.compress(TEXT.encode())[:-9])
    result = run_resolve(".", "-o", "out/")
    assert result.exit_code == 1
    for message in ("0.txt:1: this is not utf-8", "1.txt: the file type", "2.txt.gz: cannot"):
        assert message in result.stderr
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"a.txt": RESOLVED}


def test_the_old_output_is_kept_if_no_input_is_readable(run_resolve):
    Path("b.txt").write_bytes(b"caf\xe9")
    assert run_resolve("b.txt", "-o", "a.txt", "--force").exit_code == 1
    assert Path("a.txt").read_text() == TEXT


def test_an_unreadable_input_is_not_replaced(run_resolve):
    Path("b.txt").write_bytes(b"%PDF-1.4")
    assert "also an input" in run_resolve("a.txt", "b.txt", "-o", "b.txt", "--force").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_declares_the_encoding(run_resolve, encoding):
    assert run_resolve(input=f"Café\n\n{TEXT}".encode(encoding)).stdout == f"Café\n\n{RESOLVED}"
    assert (
        json.loads(run_resolve(input=RECORD.encode(encoding)).stdout)["resolved_text"] == RESOLVED
    )


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["in.json", "in.jsonl", "-"])
def test_a_json_array_is_read_and_written(run_resolve, name, indent):
    records = [{"text": TEXT, "tags": [{"a": "]"}]}, {"text": None}, {"id": 7, "text": TEXT}]
    content = "\ufeff" + json.dumps(records, indent=indent).replace("\n", "\r\n")
    Path(name).write_bytes(content.encode())
    result = run_resolve(name, input=content.encode())
    assert "record 2: 'text' must be a string" in result.stderr
    output_records = json.loads(result.stdout)
    assert [r.get("resolved_text") for r in output_records] == [RESOLVED, None, RESOLVED]
    assert output_records[0]["tags"] == records[0]["tags"]
    lines = run_resolve(name, "-f", "jsonl", input=content.encode()).stdout.splitlines()
    assert list(map(json.loads, lines)) == output_records


def test_a_pretty_printed_object_is_one_record(run_resolve):
    (record,) = json.loads(run_resolve(input=json.dumps({"text": TEXT}, indent=2)).stdout)
    assert record["resolved_text"] == RESOLVED


def test_a_truncated_array_is_a_failure(run_resolve):
    result = run_resolve(input=f"[{RECORD},")
    assert (result.exit_code, len(json.loads(result.stdout))) == (1, 1)
    assert "not valid JSON" in result.stderr


def test_a_json_file_with_a_comment_is_one_failure(run_resolve):
    Path("in.json").write_text(f"// Export\n[\n{RECORD}\n]")
    result = run_resolve("in.json")
    assert (result.exit_code, result.stdout, result.stderr.count("not valid JSON")) == (1, "", 1)


def test_a_json_output_file_is_an_array(run_resolve):
    run_resolve("-o", "out.json", input=f"{RECORD}\n{RECORD}\n")
    assert [r["resolved_text"] for r in json.loads(Path("out.json").read_text())] == [RESOLVED] * 2
    assert json.loads(run_resolve(input="[]").stdout) == []


@pytest.mark.parametrize(
    ("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma), (".zst", zstd)]
)
def test_compressed_files_are_read_and_written(run_resolve, suffix, module):
    Path(f"b.jsonl{suffix}").write_bytes(module.compress(RECORD.encode()))
    assert run_resolve(".", "-o", "out/").exit_code == 0
    record = json.loads(module.decompress(Path(f"out/b.jsonl{suffix}").read_bytes()))
    assert record["resolved_text"] == RESOLVED
    assert Path("out/a.txt").read_text() == RESOLVED


def create_zip_archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", TEXT)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "type_name"),
    [
        ("report.pdf", b"%PDF-1.4\n(Daniel parked his van.) Tj", "PDF"),
        ("-", b"%PDF-1.4\n", "PDF"),
        ("letter.rtf", rb"{\rtf1\ansi Daniel parked his van.}", "RTF"),
        ("letter.docx", create_zip_archive(), "Word"),
        ("letter.txt", create_zip_archive(), "Office"),
        ("letter.doc", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "Microsoft"),
        ("photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(20), "Portable Network Graphics"),
        ("-", gzip.compress(TEXT.encode()), "GZIP"),
        ("page.xml", b'<p title="Daniel parked his van.">', "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_file_types_are_rejected_by_name(run_resolve, name, content, type_name):
    Path(name).write_bytes(content)
    result = run_resolve(name, input=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert type_name.lower() in result.stderr.partition("file type is")[2].lower()
    assert "Extract its text first" in result.stderr


@pytest.mark.parametrize("start", ["BM", "MZ is", "[1] See", "Images, text, and video", "text"])
def test_text_is_not_mistaken_for_another_type(run_resolve, start):
    assert run_resolve(input=f"{start}\n\n{TEXT}").stdout.startswith(f"{start}\n\nDaniel parked ")


@pytest.mark.parametrize(
    "args", [("a.txt", "-o", "a.txt"), (".", "-o", "."), ("a.txt", "-o", "./")]
)
def test_an_input_is_never_overwritten(run_resolve, tmp_path, args):
    assert "also an input" in run_resolve(*args).stderr
    assert (tmp_path / "a.txt").read_text() == TEXT


def test_a_directory_is_mirrored_and_its_output_is_not_read_again(run_resolve, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/b.md").write_text(TEXT)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    for _ in range(2):
        assert "photo.png" in run_resolve(".", "-o", "out", "--force").stderr
    output_directory = tmp_path / "out"
    contents = {
        path.relative_to(output_directory).as_posix(): path.read_text()
        for path in output_directory.rglob("*.*")
    }
    assert contents == {"a.txt": RESOLVED, "notes/b.md": RESOLVED, "empty.txt": ""}


def test_two_inputs_cannot_share_an_output(run_resolve, tmp_path):
    (tmp_path / "a.md").write_text(TEXT)
    assert (
        "would both be written" in run_resolve("a.txt", "a.md", "-f", "jsonl", "-o", "out/").stderr
    )


@pytest.mark.parametrize("suffix", ["jsonl", "conll", "conllu", "spacy"])
def test_chains_can_be_read_back(run_resolve, tmp_path, suffix):
    (tmp_path / "b.txt").write_text("Nothing to see.")
    run_resolve("a.txt", "b.txt", "-o", f"out.{suffix}")
    first, second = corpora.read(tmp_path / f"out.{suffix}", system=True)
    assert (first.id, second.id, second.clusters) == ("a", "b", [])
    assert [[first.get_text(m) for m in chain] for chain in first.clusters] == [["Daniel", "his"]]


def test_a_docbin_keeps_the_extensions(run_resolve, resolver_nlp):
    data = run_resolve("a.txt", "-f", "spacy").stdout_bytes
    (doc,) = DocBin(store_user_data=True).from_bytes(data).get_docs(resolver_nlp.vocab)
    assert doc._.resolved_text == RESOLVED


def test_html_escapes_the_text(run_resolve):
    page = run_resolve("-f", "html", input=f"{TEXT} <img src=x>").stdout
    assert "parked" in page
    assert "<img src=x>" not in page


def test_explain_gives_every_pronoun_and_member(run_resolve):
    text = f"It is raining.\n{TEXT}"
    output = run_resolve("--explain", input=text).stdout
    assert '2:15 "his": "Daniel", confidence ' in output
    assert '1:1 "It": refers to nothing' in output
    _, his = json.loads(run_resolve("--explain", "-f", "jsonl", input=text).stdout)["pronouns"]
    assert his["replacement"] == "Daniel's"
    assert {"neural_resolver", "ranker_resolver"} <= {p["resolver"] for p in his["proposals"]}


def test_rewrite_threshold_overrides_a_saved_pipeline(run_resolve, resolver_nlp):
    assert run_resolve("a.txt", "--rewrite-threshold", "1").stdout == TEXT
    data = run_resolve("a.txt", "--rewrite-threshold", "1", "-f", "spacy").stdout_bytes
    (doc,) = DocBin(store_user_data=True).from_bytes(data).get_docs(resolver_nlp.vocab)
    assert doc._.resolved_text == TEXT


def test_a_text_over_the_limit_is_rejected(run_resolve):
    result = run_resolve("a.txt", "--max-length", "10")
    assert "limit of 10 characters" in result.stderr
    assert "--max-length" in result.stderr
    assert run_resolve("a.txt", "--max-length", str(len(TEXT))).stdout == RESOLVED


def test_workers_give_the_same_output_in_order(run_resolve, monkeypatch):
    monkeypatch.setattr(workers, "BATCH_DOCUMENTS", 2)
    records = "".join(json.dumps({"text": f"Daniel sold his {n} vans."}) + "\n" for n in range(24))
    serial_output, parallel_output = (
        run_resolve("-f", "text", "--n-process", n, input=records).stdout for n in "12"
    )
    assert (
        serial_output
        == parallel_output
        == "".join(f"Daniel sold Daniel's {n} vans.\n" for n in range(24))
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.txt"], "missing.txt"),
        (["a.txt", "--preset", "fast"], "has its own resolver"),
    ],
)
def test_invalid_input_exits_with_status_1(run_resolve, args, message):
    result = run_resolve(*args)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_missing_model_error_includes_the_install_command():
    result = CliRunner().invoke(app, ["resolve", "--model", "en_core_web_xl"], input=TEXT)
    assert "python -m spacy download en_core_web_xl" in result.stderr


def test_a_preset_is_added_to_the_base_model():
    result = CliRunner().invoke(app, ["resolve", "--preset", "barbu2002", "--explain"], input=TEXT)
    assert "cogniac_resolver" in result.stdout
    assert "ranker_resolver" not in result.stdout


def test_an_encoder_is_rejected_without_the_accurate_preset():
    result = CliRunner().invoke(app, ["resolve", "--encoder", "."], input=TEXT)
    assert "--encoder requires --preset accurate" in result.stderr


def test_nested_records_are_named_in_the_error(run_resolve):
    stderr = run_resolve(input=f'{{"data": [{RECORD}]}}').stderr
    assert "records are in 'data'" in stderr
    assert "--text-field" not in stderr

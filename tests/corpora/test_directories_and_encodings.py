import bz2
import gzip
import lzma
from compression import zstd

import pytest
import spacy
from documents import parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, files


def encode_corpus(name, format="jsonl"):
    return write_to_bytes([parse_markup("[1 Zoé] lost [1 her] key.", name)], format)


def test_directory_reads_every_suffix_and_compression(tmp_path):
    contents = {
        "a.jsonl": encode_corpus("a"),
        "b.ndjson": encode_corpus("b"),
        "c.jsonl.gz": gzip.compress(encode_corpus("c")),
        "d.v4_gold_conll.bz2": bz2.compress(encode_corpus("d", "conll")),
        "e.CONLLU.XZ": lzma.compress(encode_corpus("e", "conllu")),
        "f.spacy.zst": zstd.compress(encode_corpus("f", "spacy")),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    documents = corpora.read(tmp_path)
    assert [document.id for document in documents] == list("abcdef")
    assert corpora.describe_repairs(documents) == []


def test_directory_reports_each_skipped_entry_with_its_cause(tmp_path):
    for name in ("a.jsonl", "a.jsonl.bak", ".b.jsonl", "c.tar.gz"):
        (tmp_path / name).write_bytes(encode_corpus("a"))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(encode_corpus("a")))
    (tmp_path / "empty.conll").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "missing.jsonl").symlink_to(tmp_path / "absent")
    documents = corpora.read(tmp_path)
    assert len(documents) == 1
    assert [line.replace(f"{tmp_path}/", "") for line in corpora.describe_repairs(documents)] == [
        "Skipped (hidden): .b.jsonl",
        "Skipped (unsupported suffix '.bak'): a.jsonl.bak",
        "Skipped (compressed copy of another file): a.jsonl.gz",
        "Skipped (archive; extract it first): c.tar.gz",
        "Skipped (symbolic link to a directory): loop",
        "Skipped (broken symbolic link): missing.jsonl",
        "Skipped (no documents): empty.conll",
    ]


@pytest.mark.parametrize("suffix", files.COMPRESSORS)
def test_damaged_compressed_file_is_named(read, suffix):
    with pytest.raises(CorpusError, match=f"a.jsonl{suffix} is damaged"):
        read(f"a.jsonl{suffix}", encode_corpus("a"))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
def test_encoding_argument_decodes_every_text_format(read, format, encoding):
    content = encode_corpus("a", format).decode().replace("\n", "\r\n").encode(encoding)
    assert read(f"a.{format}", content, encoding=encoding)[0].text == "Zoé lost her key."
    with pytest.raises(CorpusError, match="--encoding"):
        read(f"a.{format}", content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("argument", ["utf-8", "latin-1"])
def test_byte_order_mark_overrides_the_encoding_argument(read, encoding, argument):
    content = encode_corpus("a").decode().encode(encoding)
    assert read("a.jsonl", content, encoding=argument)[0].text == "Zoé lost her key."


def test_binary_file_type_is_named(read):
    with pytest.raises(CorpusError, match="the file type is Word"):
        read("a.docx", b"PK\x03\x04\x14\x00\x06\x00\xff" + bytes(40))


def test_a_pipeline_that_was_saved_inside_a_corpus_is_skipped(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(encode_corpus("a"))
    spacy.blank("en").to_disk(tmp_path / "trained")
    documents = corpora.read(tmp_path)
    assert [document.id for document in documents] == ["a"]
    [note] = corpora.describe_repairs(documents)
    assert note == f"Skipped (saved spaCy pipeline): {tmp_path / 'trained'}"

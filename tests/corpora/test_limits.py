"""Every reader refuses input past its limits of size and nesting."""

import gzip
import json
import tracemalloc
import zlib

import pytest

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, files, limits

MEGABYTE = 1024**2


def test_a_large_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "a.jsonl").open("wb") as sparse_file:
        sparse_file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(CorpusError, match="has more than 2,147,483,648 bytes"):
        corpora.read(tmp_path / "a.jsonl")


def test_decompressed_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(CorpusError, match="decompresses to more than 10 bytes"):
        read("a.jsonl.gz", gzip.compress(b" " * 11))


@pytest.mark.parametrize(
    ("name", "compress"), [("a.conll.gz", gzip.compress), ("a.spacy", zlib.compress)]
)
def test_a_compression_bomb_is_refused_before_it_is_in_memory(read, monkeypatch, name, compress):
    monkeypatch.setattr(limits, "MIN_BYTES_FOR_RATIO", MEGABYTE)
    monkeypatch.setattr(limits, "MAX_COMPRESSION_RATIO", 20)
    content = compress(b"\n" * 64 * MEGABYTE)
    tracemalloc.start()
    try:
        with pytest.raises(CorpusError, match="over 20 times its size"):
            read(name, content)
        assert tracemalloc.get_traced_memory()[1] < 24 * MEGABYTE
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("depth", [limits.MAX_JSON_DEPTH, 1_000_000])
def test_json_depth_is_limited(read, depth):
    content = '{"text": "a", "clusters": [], "other": ' + "[" * depth + "]" * depth + "}"
    with pytest.raises(CorpusError, match=r"a\.jsonl:1: .* The limit is 100 levels"):
        read("a.jsonl", content)


def test_json_at_the_depth_limit_is_read(read):
    nested = "[" * (limits.MAX_JSON_DEPTH - 1) + "]" * (limits.MAX_JSON_DEPTH - 1)
    assert read("a.jsonl", f'{{"text": "a", "clusters": [], "other": {nested}}}')[0].text == "a"


def build_nested_mentions(format, depth):
    if format == "jsonl":
        return json.dumps({"text": "a" * 2000, "clusters": [[[0, n + 1] for n in range(depth)]]})
    cells = ["(1"] * depth + ["1)"] * depth
    if format == "conll":
        return "".join(f"a {cell}\n" for cell in cells)
    return "".join(f"{n} a _ _ _ _ _ _ _ Entity={cell}\n" for n, cell in enumerate(cells, 1))


@pytest.mark.parametrize("format", ["jsonl", "conll", "conllu"])
def test_mention_depth_is_limited(read, format):
    depth = limits.MAX_MENTION_DEPTH
    assert len(read(f"a.{format}", build_nested_mentions(format, depth))[0].mentions) == depth
    with pytest.raises(CorpusError, match="more than 1000 mentions overlap"):
        read(f"a.{format}", build_nested_mentions(format, depth + 1))


def test_directory_depth_is_limited(tmp_path):
    tmp_path.joinpath(*"d" * (limits.MAX_DIRECTORY_DEPTH + 1)).mkdir(parents=True)
    with pytest.raises(CorpusError, match="more than 100 directories deep"):
        corpora.read(tmp_path)


def test_running_out_of_memory_names_the_file(read, monkeypatch):
    def raise_memory_error(*args):
        raise MemoryError

    monkeypatch.setattr(files, "read_up_to", raise_memory_error)
    with pytest.raises(CorpusError, match=r"a\.jsonl does not fit in the memory"):
        read("a.jsonl", "{}")

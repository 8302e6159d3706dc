import json

import pytest
from documents import build_conllu, parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, public


def test_a_directory_may_mix_formats(tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("a.v4_gold_conll", "inner/b.CONLLU", ".hidden.conll"):
        format = "conllu" if "b." in name else "conll"
        (tmp_path / name).write_bytes(write_to_bytes([parse_markup("[1 Ann] ran.", name)], format))
    (tmp_path / "README.md").write_text("Notes")
    assert [d.id for d in corpora.read(tmp_path)] == ["a.v4_gold_conll", "inner/b.CONLLU"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "\n \n", "holds no documents"),
        ("a.txt", "Ann lost her key.", "a.txt:1: this is not CoNLL-2012"),
        (
            "a.jsonl",
            '\n{"text": "é"}'.encode("cp1252"),
            "a.jsonl:2: this is not utf-8 text.*--encoding",
        ),
    ],
)
def test_files_that_hold_no_corpus(read, name, content, message):
    with pytest.raises(CorpusError, match=message):
        read(name, content)


def test_a_full_download_gives_no_gentle_no_reddit_and_only_listed_books(tmp_path):
    trees, books = tmp_path / "gum/dep", tmp_path / "litbank/coref/conll"
    trees.mkdir(parents=True)
    books.mkdir(parents=True)
    for name in ("GUM_bio_a", "GUM_reddit_b", "GUM_news_c", "GENTLE_poetry_d"):
        (trees / f"{name}.conllu").write_text(build_conllu("1 Hi"))
    sections = "## test2\n * GENTLE_poetry_d\n## test\n * GUM_reddit_b\n * GUM_bio_a\n"
    (tmp_path / "gum/splits.md").write_text(sections + "## dev\n * GUM_news_c\n * GUM_news_gone\n")
    for name in ("listed", "unlisted"):
        (books / f"{name}.conll").write_bytes(
            write_to_bytes([parse_markup("[1 Ann] ran.", name)], "conll")
        )
    (listing := tmp_path / "books.tsv").write_text("listed.conll\ttest\n")

    assert public.find_corpora([tmp_path / "absent", tmp_path]) == {
        "gum": tmp_path,
        "litbank": tmp_path,
    }
    assert [d.id for d in public.read_split("gum", "test", tmp_path)] == ["GUM_bio_a"]
    [book] = public.read_split("litbank", "test", tmp_path, listing)
    assert (book.id, book.complete) == ("listed", False)
    with pytest.raises(CorpusError, match=r"GUM_news_gone\.conllu is missing"):
        public.read_split("gum", "dev", tmp_path)


@pytest.mark.parametrize("name", ["gum", "ontogum", "litbank"])
def test_raw_text_and_chains_equal_an_independent_conversion(name, shared):
    directory = shared / "corpora"
    documents = public.read_split(name, "dev", directory, directory / "litbank/splits.tsv")
    reference = directory / f"gold/{name}-dev.jsonl"
    texts = [json.loads(line)["text"] for line in reference.read_bytes().splitlines()]
    assert [document.text for document in documents] == texts
    assert [(d.id, d.clusters, d.complete) for d in documents] == [
        (d.id, d.clusters, d.complete) for d in corpora.read(reference)
    ]

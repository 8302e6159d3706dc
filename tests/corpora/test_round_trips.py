"""What is written is read back, in every format."""

import io
import tempfile
from itertools import combinations
from pathlib import Path

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, Document, Format, LinkRow
from spacy_arhybrid.corpora.chains import trim_whitespace

CHAIN_FORMATS = ["jsonl", "jsonl-tokens", "conll", "conllu", "spacy"]
KEEP_TEXT = ["jsonl", "conllu", "spacy"]

WORDS = "Ann she 's n't can't U.S. _ - # #end (1) | = , . “ ” é 猫 😀 1-2 \\n [CLS] ##s".split()
WORDS += r"-LRB- /. \/ \\-RRB- \\/. `` '' #metoo".split()
SPACES = [
    "",
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\n\n",
    " \n\n\n",
    "\t",
    "\r\n",
    "\u00a0",
    "\u2028",
    "\x85",
]


@st.composite
def draw_document(draw, crossing):
    """Awkward words and white space, with mentions that nest, touch, cross and cut words."""
    pieces = draw(st.lists(st.tuples(st.sampled_from(SPACES), st.sampled_from(WORDS)), max_size=15))
    text = "".join(map("".join, pieces)) + draw(st.sampled_from(SPACES))
    edge = st.integers(0, len(text))
    chain_indices = {}
    for start, end, chain in draw(st.lists(st.tuples(edge, edge, st.integers(0, 3)), max_size=10)):
        start, end = trim_whitespace(text, (min(start, end), max(start, end)))
        if start < end:
            chain_indices[start, end] = chain
    chains = [
        sorted(m for m in chain_indices if chain_indices[m] == n)
        for n in set(chain_indices.values())
    ]
    if not crossing:
        chains = [
            c for c in chains if not any(a < b < x < y for (a, x), (b, y) in combinations(c, 2))
        ]
    name = draw(st.sampled_from(["a", "nw/x/00_1", "two words", "#1", "é (draft)"]))
    return Document(name, text, sorted(chains))


def write_and_read(originals, format):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "file.spacy" if format == "spacy" else "file.txt")
        path.write_bytes(write_to_bytes(originals, format))
        return corpora.read(path)


@pytest.mark.parametrize("format", CHAIN_FORMATS)
@settings(max_examples=50)
@given(data=st.data())
def test_every_chain_survives(format, data):
    crossing = not format.startswith("conll")
    originals = data.draw(st.lists(draw_document(crossing), min_size=1, max_size=3))
    copies = write_and_read(originals, format)
    assert [copy.id for copy in copies] == [original.id for original in originals]
    if format in KEEP_TEXT:
        # CoNLL-U keeps white space on a word, so it has no place for a text without words.
        texts = [d.text if d.text.strip() or format != "conllu" else "" for d in originals]
        assert [copy.text for copy in copies] == texts
    for original, copy in corpora.pair_documents(originals, copies):
        assert copy.clusters == original.clusters
        assert copy.repairs == []


@pytest.mark.parametrize("format", KEEP_TEXT)
def test_trees_heads_types_and_pieces_survive(format, parse):
    document = corpora.from_doc(parse("A man came in who wore a hat.\n\nHe sat."), "hat")
    man, he = (0, 28), (31, 33)
    document.set_annotation([[man, he]], heads={man: (2, 5), he: he})
    document.entity_types = {man: "person (well-dressed)"}
    document.pieces = {man: ((0, 5), (14, 28))}
    document.genre, document.complete = "fiction", False
    assert write_and_read([document], format) == [document]


@pytest.mark.parametrize("format", ["jsonl", "spacy"])
def test_links_survive(format):
    link = LinkRow((9, 12), (0, 3), 0.75, "the only candidate")
    document = parse_markup("[1 Ann] lost [1 her] key.", links=[link])
    assert write_and_read([document], format)[0].links == [link]


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_brackets_refuse_mentions_that_cross_in_one_chain(format):
    with pytest.raises(CorpusError, match="'a b c' and 'b c d' cross"):
        write_to_bytes([Document("x", "a b c d", [[(0, 5), (2, 7)]])], format)


def test_a_mention_splits_the_token_that_it_cuts_and_keeps_the_tree(parse):
    document = corpora.from_doc(parse("The Anns left."), "x")
    document.set_annotation([[(4, 7)]])
    [copy] = write_and_read([document], "conllu")
    assert get_chain_texts(copy) == [["Ann"]]
    assert [copy.get_text(token) for token in copy.tokens] == ["The", "Ann", "s", "left", "."]
    assert copy.syntax.heads == [1, 3, 1, 3, 3]


@pytest.mark.parametrize("format", ["jsonl", "jsonl-tokens", "conll", "conllu"])
def test_each_document_is_written_before_the_next_is_asked_for(format):
    stream, sizes = io.BytesIO(), []

    def generate_documents():
        for _ in range(3):
            yield parse_markup("[1 Ann] lost [1 her] key.")
            sizes.append(stream.tell())

    corpora.write(generate_documents(), stream, Format(format))
    assert 0 < sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize("format", CHAIN_FORMATS)
def test_a_gum_document_survives(format, shared):
    [original] = corpora.read(shared / "corpora/gum/dep/GUM_bio_byron.conllu")
    [(_, copy)] = corpora.pair_documents([original], write_and_read([original], format))
    assert (copy.clusters, copy.tokens) == (original.clusters, original.tokens)
    assert copy.sentence_starts == original.sentence_starts
    if format in KEEP_TEXT:
        assert copy == original

import json

import pytest
from documents import get_chain_texts, parse_markup

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError, Document, LinkRow

ANN = parse_markup("[1 Ann] can't find [1 her] key.\n\nOh!", "ann")
BOB = parse_markup("[1 Bob] shaved [1 himself].", "bob")


@pytest.fixture
def read_words(read):
    def read_document(text, name="a"):
        record = {"doc_key": name, "sentences": [text.split()], "clusters": [[[0, 0], [2, 3]]]}
        return read(f"{name}.jsonl", json.dumps(record))

    return read_document


def test_offsets_move_onto_the_golds_text():
    link = LinkRow((17, 20), (1, 4))
    system = parse_markup(" [1 Ann] ca n't find [1 her] key . Oh !", "ann", links=[link])
    [(_, moved)] = corpora.pair_documents([ANN], [system])
    assert (moved.text, moved.clusters) == (ANN.text, ANN.clusters)
    assert moved.links == [LinkRow((15, 18), (0, 3))]


@pytest.mark.parametrize("names", [("bob", "ann"), ("1", "2"), ("ann", "bob")])
def test_documents_pair_in_any_order_and_under_any_names(names):
    system = [parse_markup(BOB.text, names[0]), parse_markup(ANN.text, names[1])]
    pairs = corpora.pair_documents([ANN, BOB], system)
    assert [(response.id, response.text) for _, response in pairs] == [
        ("ann", ANN.text),
        ("bob", BOB.text),
    ]


def test_ids_decide_among_equal_texts():
    gold = [parse_markup("[1 A] b", "x"), parse_markup("A [1 b]", "y")]
    assert all(a.clusters == b.clusters for a, b in corpora.pair_documents(gold, gold[::-1]))


def test_unpaired_documents_are_named_or_on_request_counted():
    system = [ANN, parse_markup("Something else.", "extra")]
    with pytest.raises(CorpusError, match=r"(?s)system's output \(1\).*'bob'.*gold \(1\).*'extra'"):
        corpora.pair_documents([ANN, BOB], system)
    pairs = corpora.pair_documents([ANN, BOB], system, allow_unpaired=True)
    assert pairs[1][1].clusters == []
    assert len(corpora.pairing_notes(pairs)) == 2
    assert ANN.repairs == []


@pytest.mark.parametrize(
    ("text", "message"),
    [("Bob washed himself.", r"at character 4: 'Bob washed"), ("Bob", "ends after 'Bob'")],
)
def test_texts_that_differ_are_shown_where_they_do(text, message):
    with pytest.raises(CorpusError, match=message):
        corpora.pair_documents([BOB], [parse_markup(text, "bob")])


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("Ann saw her cat ( [UNK] ) run off again", "word 6: '[UNK]' for 'Tom' (1 of 10 differ)"),
        ("_ _ _ _ _ _ _ _ _ _", "without words"),
        ("ann saw her cat ( tom ) run off again", "letter case"),
    ],
)
def test_nearly_the_same_words_pair_with_a_stated_repair(read_words, text, repair):
    gold = read_words("Ann saw her cat ( Tom ) run off again")
    pairs = corpora.pair_documents([*gold, BOB], [BOB, *read_words(text, "a_0")])
    assert get_chain_texts(pairs[0][1]) == [["Ann", "her cat"]]
    [note] = corpora.pairing_notes(pairs)
    assert repair in note


def test_treebank_spellings_and_split_accents_pair_with_raw_text():
    gold = parse_markup("“[1 Zoë] (“[1 Z]”)—[1 she] won’t…”", "raw")
    system = parse_markup("`` [1 Zoe\u0308] -LRB- `` [1 Z] '' -RRB- -- [1 she] wo n't ... ''")
    pairs = corpora.pair_documents([gold, BOB], [BOB, system])
    assert pairs[0][1].clusters == gold.clusters
    assert "quotes, dashes or brackets" in corpora.pairing_notes(pairs)[0]


def test_another_text_of_as_many_words_does_not_pair(read_words):
    with pytest.raises(CorpusError, match="texts differ"):
        corpora.pair_documents(read_words("Ann saw her cat ."), read_words("Bob saw his dog ."))


@pytest.mark.parametrize(
    ("system", "reason"),
    [(BOB.text, "has no mentions"), ("[1 Bo]b shaved [1 himsel]f.", "leave out their end")],
)
def test_a_zero_comes_with_its_reason(system, reason):
    [note] = corpora.pairing_notes(corpora.pair_documents([BOB], [parse_markup(system)]))
    assert reason in note


@pytest.mark.parametrize(
    ("gold", "system", "reported"),
    [((9, 12), (10, 12), True), ((10, 12), (9, 12), True), ((10, 12), (10, 12), False)],
)
def test_offsets_that_shift_after_an_accent_are_reported(gold, system, reported):
    pair = tuple(Document("a", "Zoë lost her key.", [[(0, 3), end]]) for end in (gold, system))
    notes = corpora.pairing_notes([pair])
    assert ["cut a word: 1, such as 'er'" in note for note in notes] == [True] * reported

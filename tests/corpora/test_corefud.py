import conllu as conllu_library
import pytest
from documents import build_conllu, get_chain_texts, parse_markup, write_to_bytes

from spacy_arhybrid import corpora
from spacy_arhybrid.corpora import CorpusError

STORY = build_conllu(
    "# newdoc id = story",
    "# global.Entity = eid-etype-head-other",
    "# meta::genre = fiction",
    "1 Old 2 amod Entity=(e1-person-2",
    "2 Ann 5 nsubj Entity=e1)",
    "3-4 won't",
    "3 will 5 aux",
    "4 not 5 advmod",
    "5 go 0 root SpaceAfter=No",
    "6 . 5 punct",
    "",
    "# newpar",
    "1 She 2 nsubj Entity=(e1-person-1)",
    "2 stays 0 root",
)


def test_text_tokens_trees_and_mentions(read):
    [story] = read("a.conllu", STORY)
    assert (story.id, story.genre) == ("story", "fiction")
    assert story.text == "Old Ann won't go.\n\nShe stays"
    assert [story.get_text(token) for token in story.tokens[2:4]] == ["wo", "n't"]
    assert story.syntax.heads == [1, 4, 4, 4, 4, 4, 7, 7]
    assert get_chain_texts(story) == [["Old Ann", "She"]]
    assert (story.heads[0, 7], story.entity_types[0, 7]) == ((4, 7), "person")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", " "),
        lambda text: text.replace("\t", "    "),
        lambda text: text.replace("\n\n", "\n \t\n\n").rstrip(),
        lambda text: text.replace("# global.Entity = eid-etype-head-other\n", ""),
    ],
)
def test_files_as_people_save_them(read, change):
    assert read("b.conll", change(STORY)) == read("a.conllu", STORY)


@pytest.mark.parametrize(
    ("fields", "opening", "closing"),
    [
        ("GRP-etype-infstat-minspan", "1-person-new-1,2", "1"),
        ("entity-GRP-identity", "person-1-Ann_Lee", "person-1-Ann_Lee"),
        ("entity-GRP-identity", "person-1", "1"),
        ("", "person-1", "person-1"),
    ],
)
def test_gums_typed_ids(read, fields, opening, closing):
    other = opening.replace("1", "2")
    rows = [f"1 Old 2 amod Entity=({opening}", f"2 Ann 3 nsubj Entity={closing})", "3 saw 0 root"]
    rows += [f"4 him 3 obj Entity=({other})"]
    [document] = read("a.conllu", build_conllu(f"# global.Entity = {fields}", *rows))
    assert get_chain_texts(document) == [["Old Ann"], ["him"]]
    assert document.entity_types[0, 7] == "person"
    assert document.get_text(document.heads[0, 7]) == "Ann"


def test_empty_nodes_are_not_text_and_their_mentions_are_counted(read):
    rows = ["1 Ann Entity=(e1--1)", "2 ran", "2.1 she Entity=(e1--1)", "3 and"]
    documents = read("a.conllu", build_conllu(*rows, "3.1 the Entity=(e2--2", "4 dog Entity=e2)"))
    assert documents[0].text == "Ann ran and dog"
    assert get_chain_texts(documents[0]) == [["Ann"], ["dog"]]
    assert documents[0].heads[12, 15] == (12, 15)
    assert "empty nodes alone" in corpora.describe_repairs(documents)[0]


def test_a_discontinuous_mention_is_one_mention_in_pieces(read):
    rows = ["1 A Entity=(e1[1/2]--2", "2 man Entity=e1[1/2])", "3 came", "4 who Entity=(e1[2/2]--2"]
    [document] = read(
        "a.conllu", build_conllu(*rows, "5 sang Entity=e1[2/2])", "6 he Entity=(e1--1)")
    )
    assert get_chain_texts(document) == [["A man came who sang", "he"]]
    assert [document.get_text(piece) for piece in document.pieces[0, 19]] == ["A man", "who sang"]


def test_documents_are_divided_at_newdoc(read):
    documents = read("a.conllu", STORY + STORY.replace("newdoc id = story", "newdoc"))
    assert [document.id for document in documents] == ["story", "a-2"]
    assert documents[0].clusters == documents[1].clusters


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e1)", "_", r":4: unbalanced bracket"),
        ("Entity=e1)", "Entity=e2)", r":5: unbalanced bracket"),
        ("\t5\taux\t_\t_", "", r":7: CoNLL-U has 10 columns, and this line has 6"),
        ("\t5\taux", "\tx\taux", r":7: the ID or the HEAD is not a number"),
        ("\t5\taux", "\t9\taux", r":7: the HEAD is not a word of this sentence"),
        ("\t5\tnsubj", "\t1\tnsubj", r":4: the HEADs above this word form a cycle"),
        ("\n\n# newpar", "", r":11: word 1 stands where word 7 should"),
        ("3-4", "3-9", r":11: the multi-word token \"won't\" lacks a word"),
        ("(e1-person-1)", "(e1[1/2]-person-1)", r":13: the discontinuous mention .* lacks"),
        ("(e1-person-1)", "(e1[2/2]-person-1)", r":13: .* earlier piece is missing"),
    ],
)
def test_errors_name_file_line_and_cause(read, old, new, message):
    with pytest.raises(CorpusError, match="a.conllu" + message):
        read("a.conllu", STORY.replace(old, new))


def test_output_has_corefuds_bracket_order_and_ids_unique_in_the_file():
    document = parse_markup("[1 [2 Her] cat] saw [3 the son of [2 Ann]]. [1 It] ran.")
    sentences = conllu_library.parse(write_to_bytes([document, document], "conllu").decode())
    entities = [(token["misc"] or {}).get("Entity") for token in sentences[2]]
    assert entities == ["(e5(e4)", "e5)", None, "(e6", None, None, "(e4)e6)", None]
    assert [sentence.metadata["sent_id"] for sentence in sentences] == ["1", "2", "3", "4"]

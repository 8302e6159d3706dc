"""A CoNLL file is written back with only its coreference replaced, as official scorers need."""

from dataclasses import replace

import pytest
from documents import get_chain_texts, parse_markup, write_to_bytes

from spacy_arhybrid import corpora, scoring
from spacy_arhybrid.corpora import Format
from spacy_arhybrid.corpora.projection import project_onto_gold

CONLLU = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = story
# global.Entity = eid-etype-head-other
# sent_id = story-s7
# note = keep this
# text = Ann's key fell.
1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAnn\tAnn\tPROPN\tNNP\t_\t3\tnmod\t3:nmod\tEntity=(c2-object-4(c1-person-1-x:y)|XML=<b>
2\t's\t's\tPART\tPOS\t_\t1\tcase\t1:case\t_
2.1\t_\t_\t_\t_\t_\t_\t_\t3:amod\t_
3\tkey\tkey\tNOUN\tNN\t_\t4\tnsubj\t4:nsubj\tBridge=c1<c2|Entity=c2)
4\tfell\tfall\tVERB\tVBD\t_\t0\troot\t0:root\tSpaceAfter=No
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t4:punct\t_

# sent_id = story-s9
1\tIt\tit\tPRON\tPRP\t_\t2\tnsubj\t2:nsubj\tEntity=(c2-object-1)
2\tbroke\tbreak\tVERB\tVBD\t_\t0\troot\t0:root\t_

"""
# LitBank's layout: an unpadded part number, and an empty last column.
CONLL = """\
#begin document (tale); part 0
tale\t0\t0\tMary-Ann\t_\t_\t_\t_\t_\t_\t_\t_\t(7)
tale\t0\t1\tlost\t_\t_\t_\t_\t_\t_\t_\t_\t
tale\t0\t2\ther\t_\t_\t_\t_\t_\t_\t_\t_\t(7)
tale\t0\t3\tkey\t_\t_\t_\t_\t_\t_\t_\t_\t

#end document
"""


def convert_with_gold(gold, markup, format):
    [(_, system)] = corpora.pair_documents([gold], [parse_markup(markup)])
    return write_to_bytes([project_onto_gold(gold, system, Format(format))], format).decode()


@pytest.mark.parametrize(("format", "content"), [("conllu", CONLLU), ("conll", CONLL)])
def test_an_unchanged_file_is_written_verbatim(read, format, content):
    content += content.replace("story", "sequel").replace("tale", "sequel")
    assert write_to_bytes(read(f"a.{format}", content), format).decode() == content


def test_conllu_gets_the_system_chains_and_no_other_change(read):
    [gold] = read("a.conllu", CONLLU)
    expected = (
        CONLLU.replace("(c2-object-4(c1-person-1-x:y)", "(e1--4")
        .replace("Bridge=c1<c2|Entity=c2)", "Entity=e1)")
        .replace("(c2-object-1)", "(e1--1)")
    )
    assert convert_with_gold(gold, "[1 Ann's key] fell. [1 It] broke", "conllu") == expected


def test_labels_follow_the_declaration_of_the_gold(read):
    [gold] = read("a.conllu", CONLLU.replace("eid-etype-head-other", "GRP-etype-minspan"))
    content = convert_with_gold(gold, "Ann's [1 key] fell. [1 It] broke", "conllu")
    assert "# global.Entity = GRP-etype-minspan\n" in content
    assert content.count("\tEntity=(1)\n") == 2


def test_a_mention_in_two_sentences_is_clipped_for_corefud(read):
    [gold] = read("a.conllu", CONLLU)
    content = convert_with_gold(gold, "[1 Ann]'s key [1 fell. It] broke", "conllu")
    assert get_chain_texts(*read("b.conllu", content)) == [["Ann", "fell."]]


def test_a_mention_that_cuts_a_gold_token_adds_no_row_and_scores_the_same(read):
    [gold] = read("a.conll", CONLL)
    markup = "Mary-[1 Ann] lost [1 her] [2 key]"
    content = convert_with_gold(gold, markup, "conll")
    assert content == CONLL.replace("(7)", "(0)").replace("\t\n\n", "\t(1)\n\n")
    system = parse_markup(markup)
    assert scoring.count(gold, system) == scoring.count(gold, *read("b.conll", content))
    assert scoring.match_mentions(gold, system)[5, 8] == (0, 8)
    assert "cut one of the gold's tokens: 1" in corpora.pairing_notes([(gold, system)])[-1]


def test_gold_without_tokens_and_its_system_get_the_same_rows(read):
    gold = parse_markup("The [1 Ann]s lost [1 her] key.")
    [key] = read("a.conll", write_to_bytes([gold], "conll"))
    [response] = read("b.conll", convert_with_gold(gold, "The Anns lost [1 her] [1 k]ey.", "conll"))
    assert response.tokens == key.tokens


def test_entity_ids_of_two_files_stay_distinct(read):
    documents = read("a.conllu", CONLLU) + read("b.conllu", CONLLU.replace("story", "sequel"))
    first, second = write_to_bytes(documents, "conllu").decode().split("# newdoc id = sequel")
    assert "(c2-object-4" in first
    assert "(e2-object-4" in second


@pytest.mark.parametrize(("format", "content"), [("conllu", CONLLU), ("conll", CONLL)])
def test_a_statement_of_partial_gold_applies_to_its_own_documents(read, format, content):
    documents = read(f"a.{format}", "# complete = false\n" + content)
    documents += read(f"b.{format}", content) + read(f"c.{format}", content, complete=False)
    copies = read(f"d.{format}", write_to_bytes(documents, format))
    assert [copy.complete for copy in copies] == [False, True, False]


@pytest.mark.parametrize(("format", "content"), [("conllu", CONLLU), ("conll", CONLL)])
def test_a_changed_id_or_speaker_is_written(read, format, content):
    [document] = read(f"a.{format}", content)
    renamed = replace(document, id="other")
    assert read(f"b.{format}", write_to_bytes([renamed], format))[0].id == "other"
    document.speakers[0, len(document.text)] = "Bo"
    assert read(f"c.{format}", write_to_bytes([document], format))[0].speakers == document.speakers


def test_a_bare_chain_number_is_a_mention_of_one_word(read):
    [document] = read("a.conll", "Ann 1\nlost -\nher (2|1\nkey 2)\n")
    assert get_chain_texts(document) == [["Ann", "her"], ["her key"]]
    assert b"Ann (0)\n" in write_to_bytes([document], "conll")


@pytest.mark.parametrize("format", ["jsonl", "jsonl-tokens", "conll", "conllu", "spacy"])
def test_detected_partial_gold_stays_a_detection(read, format):
    documents = read("a.conll", CONLL.replace("tale", "11_tale_brat"))
    [copy] = read(f"b.{format}", write_to_bytes(documents, format))
    assert (copy.complete, copy.completeness_detected) == (False, True)

from parses import build_doc, build_table, find_mention, get_mention_texts

from spacy_arhybrid import corpora
from spacy_arhybrid.discourse import Function
from spacy_arhybrid.evaluation.oracle import apply_corrections, run_oracle
from spacy_arhybrid.resolvers.classic.kennedy_boguraev import KennedyBoguraev

RIGHT = "(nsubj Marta) said (ccomp (nsubj the (compound water) pump) broke) ."
MISPARSED = "(nsubj Marta) said (dobj the water) (dobj pump) (advcl broke) ."


def test_each_correction_changes_only_its_columns():
    results = {}
    for label, discourse in apply_corrections(build_table(MISPARSED), build_table(RIGHT)):
        pump = find_mention(discourse, get_mention_texts(discourse)[-1])
        verb = discourse.docs[0][discourse.mentions.governor[pump]].text
        results[label] = get_mention_texts(discourse)[1:], discourse.mentions.function[pump], verb
    split, whole = ["the water", "pump"], ["the water pump"]
    assert results == {
        "initial results": (split, Function.OBJECT, "said"),
        "noun phrases": (whole, Function.OBJECT, "said"),
        "syntactic functions": (split, Function.SUBJECT, "said"),
        "verb attachment": (split, Function.OBJECT, "broke"),
        "everything": (whole, Function.SUBJECT, "broke"),
    }


def test_the_corrections_come_from_the_trees(base_nlp):
    # In these trees "Marta" is the object, as no parser would have it.
    doc = build_doc("(dobj Marta) thanked (nsubj Susan) .", "(nsubj She) left .")
    gold = corpora.from_doc(doc)
    gold.set_annotation([[(0, 5), (21, 24)]])
    scores = run_oracle([gold], base_nlp, {"salience": KennedyBoguraev()}).scores["salience"]
    assert (scores["initial results"]["success"], scores["everything"]["success"]) == (1, 0)

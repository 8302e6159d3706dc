from parses import build_doc

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.descriptions.swapping import swap_genders


def test_pronouns_kin_and_first_names_change_and_the_table_stays():
    doc = build_doc(
        "(nsubj Susan/NNP) thanked (dobj (poss her) brother) .",
        "(nsubj He) helped (dobj her) .",
        "(nsubj Susan/NNP) met (dobj Helen/NNP) .",
    )
    discourse = Discourse.from_docs([doc])
    swapped = swap_genders(discourse)
    assert swapped.docs[0].text == "John thanked his sister. She helped him. John met David."
    assert swapped.pairs.candidate.tolist() == discourse.pairs.candidate.tolist()

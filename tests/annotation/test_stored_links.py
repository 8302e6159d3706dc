"""Storage and reading, on layers written by hand."""

import gc
import weakref

import pytest
import spacy
from spacy.tokens import Doc

from spacy_arhybrid.annotation import (
    Annotation,
    LayerHeader,
    Links,
    MentionKind,
    Mentions,
    read_resolution,
    write_layers,
)
from spacy_arhybrid.pronouns import PARTICIPANT_FORMS, THIRD_PERSON_FORMS

NLP = spacy.blank("en")
STORY = "Ann met Eva . She waved . She left . She slept ."


def classify_span(span):
    if span.text.lower() in THIRD_PERSON_FORMS:
        return MentionKind.THIRD_PERSON.value
    if span.text.lower() in PARTICIPANT_FORMS:
        return MentionKind.PARTICIPANT.value
    return MentionKind.NAME.value if span.text.istitle() else MentionKind.NOUN.value


def store_links(
    doc, links, name="a", role="resolver", confidence=None, non_referential=(), **header
):
    """Store `links` on a Doc or a text. A mention is a token's number or a pair of them."""
    doc = NLP(doc) if isinstance(doc, str) else doc
    pronouns = [token.i for token in doc if token.lower_ in THIRD_PERSON_FORMS]
    mentions = list(dict.fromkeys([*pronouns, *links, *links.values()]))
    spans = [doc[m : m + 1] if isinstance(m, int) else doc[m[0] : m[1]] for m in mentions]
    indices = {mention: index for index, mention in enumerate(mentions)}
    table = Mentions.from_spans([(span.start_char, span.end_char) for span in spans])
    table.kind[:] = table.name_rank[:] = list(map(classify_span, spans))
    anaphors, antecedents, pleonastic = (
        [indices[mention] for mention in column]
        for column in (links, links.values(), non_referential)
    )
    annotation = Annotation(
        table, Links.build(anaphors, antecedents, "test", confidence, pleonastic)
    )
    fields = LayerHeader(name, role, "test", {}, {}, name, [0], False, [], 0.0, 0.0)
    write_layers([doc], name, [(fields._replace(**header), annotation)])
    return doc


def list_index_pairs(doc):
    return [(link.anaphor.start, link.antecedent.start) for link in doc._.antecedent_links]


def list_text_pairs(doc):
    return [(link.anaphor.text, link.antecedent.text) for link in doc._.antecedent_links]


def merge_tokens(doc, *extents):
    with doc.retokenize() as retokenizer:
        for start, end in extents:
            retokenizer.merge(doc[start:end])
    return doc


def get_record(doc):
    (record,) = doc.user_data.values()
    return record


def test_a_doc_that_no_resolver_saw_has_empty_results():
    doc = NLP(STORY)
    assert (doc._.antecedent_links, doc._.chains, doc._.resolver_links) == ([], [], {})
    assert doc._.resolved_text is doc._.resolved_edits is None
    assert doc[4]._.antecedent is doc[4]._.referent is doc[4]._.anaphor_status is None


def test_the_referent_is_the_first_noun_that_links_lead_to():
    doc = store_links("Ann , the nurse , said I knew . She left .", {(2, 4): 0, 6: (2, 4), 9: 6})
    assert (doc[9]._.antecedent.text, doc[9]._.referent.text) == ("I", "the nurse")
    assert (doc[6]._.referent.text, doc[6]._.anaphor_status) == ("the nurse", "resolved")
    (chain,) = doc._.chains
    assert [m.text for m in chain.mentions] == ["Ann", "the nurse", "I", "She"]
    assert chain.main.text == "Ann"


def test_pronouns_that_lead_only_to_pronouns_have_no_referent():
    doc = store_links(STORY, {7: 4})
    assert (doc[7]._.anaphor_status, doc[7]._.referent) == ("resolved", None)
    assert (doc[4]._.anaphor_status, doc[0]._.anaphor_status) == ("unresolved", None)


def test_a_linked_name_is_no_pronoun():
    doc = store_links("Ann Lee came . Lee sat .", {4: (0, 2)})
    assert list_text_pairs(doc) == [("Lee", "Ann Lee")]
    assert doc[4]._.antecedent is doc[4]._.anaphor_status is None


def test_a_linked_name_that_is_spelled_like_a_pronoun_has_no_token_antecedent():
    doc = store_links("America won . US voters cheered .", {3: 0})
    get_record(doc)["data"]["mentions"]["kind"] = [MentionKind.NAME.value] * 2
    assert list_text_pairs(doc) == [("US", "America")]
    assert doc[3]._.antecedent is doc[3]._.anaphor_status is None


def test_a_phrase_comes_before_its_possessor():
    doc = store_links("Tom and a cat . His cat purred .", {5: 0, (5, 7): (2, 4)})
    assert list_text_pairs(doc) == [("His cat", "a cat"), ("His", "Tom")]


def test_a_later_resolver_outranks_an_earlier_one_only_where_it_has_a_link():
    doc = store_links(store_links(STORY, {4: 0, 7: 0}), {4: 2}, "b")
    assert [(link.antecedent.text, link.resolver) for link in doc._.antecedent_links] == [
        ("Eva", "b"),
        ("Ann", "a"),
    ]
    assert [len(links) for links in doc._.resolver_links.values()] == [2, 1]


def test_a_selector_outranks_a_later_resolver_even_where_it_has_no_link():
    doc = store_links(STORY, {4: 2}, "selector", "selector", non_referential=[10])
    store_links(doc, {4: 0, 7: 0, 10: 0}, non_referential=[])
    assert list_index_pairs(doc) == [(4, 2)]
    assert [doc[i]._.anaphor_status for i in (7, 10)] == ["unresolved", "non_referential"]
    assert list(doc._.resolver_links) == ["a"]


def test_the_lower_ranked_link_of_a_cycle_is_dropped():
    doc = store_links(store_links(STORY, {4: 10}), {7: 4, 10: 7}, "b")
    assert list_index_pairs(doc) == [(7, 4), (10, 7)]
    assert doc[4]._.anaphor_status == "unresolved"


def test_a_confident_link_keeps_its_referent_past_a_withheld_one():
    doc = store_links(STORY, {4: 2, 7: 4, 10: 7}, confidence=[0.3, 0.4, 0.5], threshold=0.5)
    assert list_index_pairs(doc) == [(10, 2)]
    assert doc[4]._.anaphor_status == "unresolved"


def test_writing_again_replaces_the_layer_and_the_cached_view():
    doc = store_links(STORY, {4: 0})
    assert list_index_pairs(doc) == [(4, 0)]
    assert list_index_pairs(store_links(doc, {7: 2})) == [(7, 2)]
    doc.user_data.clear()
    assert list_index_pairs(doc) == []


def test_a_doc_is_decoded_once_while_other_code_sets_its_own_data():
    doc = store_links(STORY, {4: 0})
    first = read_resolution(doc)
    doc.user_data["other"] = 1
    assert read_resolution(doc) is first


def test_reading_does_not_keep_a_doc_alive():
    doc = store_links(STORY, {4: 0})
    assert doc._.chains
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_a_slice_joined_to_other_text_brings_back_no_links():
    doc_slice = store_links(STORY, {4: 2, 7: 4})[:4].as_doc(copy_user_data=True)
    assert list_index_pairs(Doc.from_docs([doc_slice, NLP("Bob waved . It is late .")])) == []
    # Here the words agree by chance, and the other text's own record decides.
    assert (
        list_index_pairs(Doc.from_docs([doc_slice, store_links("She waved . She left .", {})]))
        == []
    )


def test_a_slice_after_other_text_does_not_link_into_it():
    doc_slice = store_links(STORY, {4: 2, 7: 4})[4:].as_doc(copy_user_data=True)
    assert list_index_pairs(Doc.from_docs([NLP("Ann met Bob ."), doc_slice])) == [(7, 4)]


def test_records_at_the_same_offset_do_not_overwrite_each_other():
    head = store_links("Ann knew her .", {2: 0})
    tail = store_links("Some odd text. Eva said she left .", {6: 4})[4:].as_doc(copy_user_data=True)
    joined = Doc.from_docs([head, tail])
    assert {key[2] for key in joined.user_data} == {0}
    assert list_text_pairs(joined) == [("her", "Ann"), ("she", "Eva")]


def test_a_mention_that_is_cut_loses_its_links():
    doc = store_links("The old nurse said she left .", {4: (0, 3)})
    assert doc[1:].as_doc(copy_user_data=True)[3]._.anaphor_status == "unresolved"


def test_links_follow_a_merge_after_they_were_read():
    doc = store_links("Ann Lee said she left .", {3: 1})
    assert list_text_pairs(doc) == [("she", "Lee")]
    assert merge_tokens(doc, (0, 2))[2]._.referent.text == "Ann Lee"


def test_links_pass_a_pronoun_that_was_merged_into_a_phrase():
    doc = merge_tokens(store_links("Ann lost her badge , so she left .", {2: 0, 6: 2}), (2, 4))
    assert list_text_pairs(doc) == [("she", "Ann")]
    assert [[m.text for m in chain.mentions] for chain in doc._.chains] == [["Ann", "she"]]


def test_a_merged_possessor_does_not_join_two_entities():
    doc = store_links("Ann 's dog barked . She fed it .", {5: (0, 2), 7: (0, 3)})
    assert list_text_pairs(merge_tokens(doc, (0, 3))) == [("it", "Ann 's dog")]


def test_links_follow_a_split():
    doc = store_links("AnnLee said she left .", {2: 0})
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["Ann", "Lee"], heads=[(doc[0], 1), doc[1]])
    assert (doc[3]._.antecedent.start, doc[3]._.antecedent.end) == (0, 2)


def test_a_newer_format_asks_for_an_upgrade():
    doc = store_links(STORY, {4: 0})
    get_record(doc)["version"] += 1
    with pytest.raises(ValueError, match=r"format version 3.*Upgrade"):
        list_index_pairs(doc)


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: record.clear(),
        lambda record: record.pop("data"),
        lambda record: record.update(version="one"),
        lambda record: record["starts"].pop(),
        lambda record: record["ends"].__setitem__(0, 10_000),
        lambda record: record["data"]["mentions"]["kind"].pop(),
        lambda record: record["data"]["layers"][0].update(antecedent=[99]),
        lambda record: record["data"]["layers"][0].update(explanation=None),
        lambda record: record["data"]["layers"][0].update(role="judge"),
    ],
)
def test_a_damaged_record_raises_an_error(damage):
    doc = store_links(STORY, {4: 0})
    damage(get_record(doc))
    with pytest.raises(ValueError, match="damaged"):
        list_index_pairs(doc)

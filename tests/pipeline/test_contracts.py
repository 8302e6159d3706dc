"""spaCy's contracts, for every factory."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from pipelines import (
    FACTORIES,
    add_chains,
    assert_consistent,
    build_pipeline,
    create_empty_vocab,
    get_offsets,
    get_shared_pipeline,
    list_offset_pairs,
    read_results,
)
from spacy.lang.de import German
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc, DocBin
from spacy.vocab import create_vocab

STORY = (
    "Marta Lopez lost her badge. She asked Peter Hall for help, and he lent her a key. "
    "Later, Lopez thanked him."
)
NOTE = "The printers jammed, so Anna opened them. Anna said that she was late."


@pytest.fixture(params=FACTORIES)
def factory(request):
    return request.param


@pytest.fixture
def nlp(base_nlp, factory):
    return get_shared_pipeline(base_nlp.vocab, factory)


@pytest.fixture
def make_story(parse):
    return lambda: add_chains(parse(STORY), [(0, 2), 3, 6, 16, 22], [(8, 10), 14, 24])


@pytest.fixture
def make_note(parse):
    # "them" is misplaced on purpose, so that the analyzer has errors to keep.
    return lambda: add_chains(parse(NOTE), [5, 9, 12], [(0, 2)], [2, 7])


@pytest.fixture
def doc(nlp, make_story):
    doc = nlp(make_story())
    assert doc._.antecedent_links
    return doc


def test_results_are_consistent(doc):
    assert_consistent(doc)


def test_pipe_gives_what_call_gives(nlp, make_story, make_note, parse):
    doc_factories = [
        make_story,
        lambda: parse(""),
        make_note,
        lambda: parse("Rain fell."),
        make_story,
    ]
    expected = [read_results(nlp(make_doc())) for make_doc in doc_factories]
    for batch_size in (2, 100):
        docs = nlp.pipe((make_doc() for make_doc in doc_factories), batch_size=batch_size)
        assert [read_results(doc) for doc in docs] == expected


@pytest.mark.parametrize(
    "restore",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: next(
            DocBin(store_user_data=True)
            .from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
            .get_docs(create_empty_vocab())
        ),
        lambda doc: doc.copy(),
    ],
    ids=["bytes", "docbin", "copy"],
)
def test_results_survive(nlp, make_story, make_note, restore):
    for doc in nlp.pipe([make_story(), make_note()]):
        assert read_results(restore(doc)) == read_results(doc)


def test_running_twice_changes_nothing(nlp, doc):
    before, keys = read_results(doc), set(doc.user_data)
    assert read_results(nlp(doc)) == before
    assert set(doc.user_data) == keys


def test_joined_docs_keep_their_links(nlp, make_story, make_note, recwarn):
    first, second = nlp.pipe([make_story(), make_note()])
    joined = Doc.from_docs([first, second, first])
    shifts = [0, len(STORY) + 1, len(STORY) + len(NOTE) + 2]
    parts = list(zip([first, second, first], shifts, strict=True))
    assert list_offset_pairs(joined._.antecedent_links) == [
        pair for doc, shift in parts for pair in list_offset_pairs(doc._.antecedent_links, shift)
    ]
    assert joined._.resolved_text == " ".join(doc._.resolved_text for doc, _ in parts)
    assert len(joined._.errors or ()) == sum(len(doc._.errors or ()) for doc, _ in parts)
    assert not recwarn.list
    assert_consistent(joined)


def test_running_on_joined_docs_replaces_their_links(nlp, make_story, make_note):
    stale, fresh = (
        Doc.from_docs([nlp(make_story()), nlp(make_note())]),
        Doc.from_docs([make_story(), make_note()]),
    )
    assert read_results(nlp(stale)) == read_results(nlp(fresh))


@pytest.mark.parametrize(("start", "end"), [(0, 6), (6, 26), (1, 17), (0, 26)])
def test_a_span_as_a_doc_keeps_the_links_inside_it(doc, start, end):
    span = doc[start:end]
    inside = [
        link
        for link in doc._.antecedent_links
        if all(start <= s.start and s.end <= end for s in (link.anaphor, link.antecedent))
    ]
    doc_slice = span.as_doc(copy_user_data=True)
    assert list_offset_pairs(doc_slice._.antecedent_links) == list_offset_pairs(
        inside, -span.start_char
    )
    assert_consistent(doc_slice)
    assert read_results(doc_slice)["text"] is not None
    assert span.as_doc()._.antecedent_links == []


@pytest.mark.parametrize("merge", [merge_entities, merge_noun_chunks])
def test_merging_after_the_component_keeps_each_referent(doc, merge):
    before = {t.idx: get_offsets(t._.referent) for t in doc if t._.referent is not None}
    length = len(doc)
    doc.spans.clear()
    merge(doc)
    assert len(doc) < length
    after = {t.idx: get_offsets(t._.referent) for t in doc if t._.referent is not None}
    unmerged_starts = {t.idx for t in doc if " " not in t.text}
    assert after == {
        start: referent for start, referent in before.items() if start in unmerged_starts
    }
    assert_consistent(doc)
    assert read_results(Doc(doc.vocab).from_bytes(doc.to_bytes())) == read_results(doc)


@pytest.mark.parametrize("merge", [merge_entities, merge_noun_chunks])
def test_merging_before_the_component_gives_what_merging_after_the_component_gives(
    nlp, parse, merge
):
    text = "Marta Lopez came in late. She sat down, and Lopez smiled."
    before = nlp(add_chains(merge(parse(text)), [0, 5, 10]))
    after = merge(nlp(add_chains(parse(text), [(0, 2), 6, 11])))
    assert before._.chains[0].main.text == "Marta Lopez"
    assert list_offset_pairs(before._.antecedent_links) == list_offset_pairs(
        after._.antecedent_links
    )
    assert before._.resolved_text == after._.resolved_text
    assert_consistent(before)


def test_threads_share_a_pipeline(nlp, make_story, make_note):
    doc_factories = [make_story, make_note] * 4
    expected = [read_results(nlp(make_doc())) for make_doc in doc_factories[:2]] * 4
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda doc: read_results(nlp(doc)), [m() for m in doc_factories]))
            == expected
        )


def test_a_component_survives_pickling(nlp, make_story, doc):
    actual = make_story()
    for _, component in nlp.pipeline:
        pickle.loads(pickle.dumps(component))(actual)
    assert read_results(actual) == read_results(doc)


def test_a_renamed_component_in_a_custom_pipeline(nlp, factory, make_story, doc):
    custom = build_pipeline(nlp.vocab)
    custom.meta.update(name="mine", version="9.9")
    for name in nlp.pipe_names:
        custom.add_pipe(name, name=f"my_{name}")
    actual = custom(make_story())
    assert list_offset_pairs(actual._.antecedent_links) == list_offset_pairs(doc._.antecedent_links)
    assert {link.resolver for link in actual._.antecedent_links} == {custom.pipe_names[0]}
    assert not custom.analyze_pipes()["summary"][f"my_{factory}"]["retokenizes"]


@pytest.mark.parametrize("text", ["", " \n", "Rain fell on the town."])
def test_nothing_to_resolve_gives_empty_results(nlp, parse, text):
    doc = nlp(parse(text))
    assert (doc._.antecedent_links, doc._.chains, doc._.resolved_text) == ([], [], text)
    assert doc._.errors is None


def test_a_doc_without_a_parse_is_refused(nlp):
    with pytest.raises(ValueError, match=r"lacks .*tags.* and a dependency parse.*en_core_web_sm"):
        nlp("She left.")
    with pytest.raises(ValueError, match="lacks"):
        list(nlp.pipe(["She left.", "He came."]))


def test_another_language_is_refused(nlp):
    with pytest.raises(ValueError, match=r"English only.*'de'"):
        nlp.pipeline[0][1](Doc(create_vocab("de", German.Defaults), words=["Sie", "kam"]))

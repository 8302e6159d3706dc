"""`rewrite_chunks`, `split_chunks` and the entities of a chunk."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_arhybrid.rewriting import rewrite_chunks, split_chunks
from spacy_arhybrid.rewriting.entities import EntityIndex

# The chunk is the text after the blank line.
CHUNKS = [
    ("[1:Ann] left.\n\n[1:She] lost [1:her] key.", "Ann lost her key."),
    ("[1:Ann] left.\n\n[1:Ann] lost [1:her] key.", "Ann lost her key."),
    ("[1:Ann] has [2:a van].\n\n[1:She] sold [2:it]. [2:It] ran.", "Ann sold the van. It ran."),
    ("[1:Ann Lee] came. [1:Lee] sat.\n\n[1:She] ate.", "Ann Lee ate."),
    ("[1:Ann] left.\n\n[1?:She] ate, and [1:she] slept.", "She ate, and Ann slept."),
    ("[1:Ann] left.\n\nOn [1:her] own, [1:she] ate.", "On her own, Ann ate."),
    ("[1:Acme] grew.\n\n[1:The firm] said [1:it] would hire.", "The firm said it would hire."),
    ("[1:Acme] grew. [1:The firm] hired.\n\n[1:It] sold shoes.", "Acme sold shoes."),
    ("[1:Acme] grew. [1?:The firm] hired.\n\n[1:It] sold shoes.", "The firm sold shoes."),
    ("[1:Ann] met [2:Bob].\n\n[1+2:They] ate. [1+2:They] left.", "Ann and Bob ate. They left."),
    ("It rained.\n\n[1:Ann] met [2:Bob]. [1+2:They] ate.", "Ann met Bob. They ate."),
    ('[1:Ann] said, "I ran.\n\n"[1:She] ran too."', '"[Ann] ran too."'),
    ("[1:Anika]: Hello.\n\n[1:I] sent it, and [1:I] left.", "I [Anika] sent it, and I left."),
    ("[1:Anika]: Hello.\n\n[1:I]'m late.", "I [Anika] am late."),
    ("[1:Bruno], hello.\n\nThank [1:you] for [1:your] help.", "Thank you for your [Bruno's] help."),
    ("[1:Anika]: Hello.\n\n[1:Anika]: [1:I] sent it.", "Anika: I sent it."),
    ("**[1:Ann Lee]** came. [1:Lee] sat.\n\n*[1:She]* ate `it`.", "*Ann Lee* ate `it`."),
    ("<<[1:Ann]>>(ann.md) left.\n\n[1:She] ate.", "Ann ate."),
    ("[1:A Senator] spoke.\n\n[1:I] am proud.", "I am proud."),
    ('[1:Tom] came.\n\n"[1:I] know," [1:he] said.', '"I know," Tom said.'),
]


def get_last_paragraph(doc):
    return doc.char_span(doc.text.rindex("\n") + 1, len(doc.text))


@pytest.mark.parametrize(("marked", "expected"), CHUNKS)
def test_only_the_first_mention_is_named(resolve_marks, marked, expected):
    doc = resolve_marks(marked)
    [result] = rewrite_chunks(doc, [get_last_paragraph(doc)])
    assert result.text == expected


def test_descriptions_are_named_once(resolve_marks):
    doc = resolve_marks("[1:Acme] grew.\n\n[1:The firm] hired. [1:The firm] said [1:it] won.")
    [result] = rewrite_chunks(doc, [get_last_paragraph(doc)], descriptions=True)
    assert result.text == "Acme hired. The firm said it won."


def test_speakers_are_named_from_the_span_group(resolve_marks):
    doc = resolve_marks('[1:Tom] left, as [1:he] said. My team won, and I left. I saw "I, Robot".')
    _, second, third = doc.sents
    doc.spans["speakers"] = [
        Span(doc, s.start, s.end, n) for s, n in [(second, "Ann"), (third, "Bo")]
    ]
    assert [result.text for result in rewrite_chunks(doc, [doc[second.start :], third[2:]])] == [
        'My [Ann\'s] team won, and I left. I [Bo] saw "I, Robot".',
        '"I, Robot".',
    ]


def test_threshold_overrides_the_stored_one(resolve_marks):
    doc = resolve_marks("[1:Ann] left.\n\n[1?:She] ate.")
    assert rewrite_chunks(doc, [get_last_paragraph(doc)], 0.4)[0].text == "Ann ate."


def test_chunks_are_independent_of_each_other(resolve_marks):
    doc = resolve_marks("[1:Ann] left. [1:She] ate. [1:She] slept.")
    chunks = [doc[6:], doc[3:], doc[4:4], doc[:]]
    expected = ["Ann slept.", "Ann ate. She slept.", "", doc.text]
    assert [result.text for result in rewrite_chunks(doc, iter(chunks))] == expected


def test_a_pronoun_is_kept_if_its_verb_is_outside_the_chunk(resolve_marks):
    doc = resolve_marks("[1:Robin] left. [1:They] are late.")
    assert [r.text for r in rewrite_chunks(doc, [doc[3:4], doc[3:]])] == ["They", "Robin is late."]


def test_edits_map_the_chunk_to_the_doc(resolve_marks):
    doc = resolve_marks("[1:Annika] left.\n\nThen [1:she] ate fish.")
    [(text, edits)] = pickle.loads(pickle.dumps(rewrite_chunks(doc, [get_last_paragraph(doc)])))
    [edit] = edits
    assert doc.text[edit.start : edit.end] == edit.old == "she"
    assert text[edit.new_start : edit.new_end] == doc.text[slice(*edit.source)] == "Annika"
    for word in ("Then", "fish"):
        offsets = text.index(word), text.index(word) + 4
        assert doc.text[slice(*edits.to_original(*offsets))] == word
        assert edits.to_resolved(*edits.to_original(*offsets)) == offsets
    with pytest.raises(ValueError, match="precedes the chunk"):
        edits.to_resolved(0, 3)


def test_invalid_arguments_are_refused(resolve_marks, parse):
    doc = resolve_marks("[1:Ann] left. [1:She] ate.")
    with pytest.raises(TypeError, match="yielded a str"):
        rewrite_chunks(doc, ["She ate."])
    with pytest.raises(TypeError, match="yielded a Token"):
        rewrite_chunks(doc, doc[3:])
    with pytest.raises(ValueError, match="another Doc"):
        rewrite_chunks(doc, [parse(doc.text)[:]])
    with pytest.raises(ValueError, match="is a probability"):
        rewrite_chunks(doc, doc.sents, 75)
    with pytest.raises(ValueError, match="No resolver has run"):
        rewrite_chunks(parse(doc.text), [])


def test_entities_exclude_uncertain_mentions(resolve_marks):
    doc = resolve_marks(
        "[1:Ann] met [2:Bob] at [3:Acme].\n\n[3?:The firm] grew, and [3:it] paid [1+2:them]."
    )
    entities = EntityIndex(doc).find_entities(doc.text.index("The"), len(doc.text))
    assert [entity.chain.name for entity in entities] == []
    doc = resolve_marks("[1:Ann] met [2:Bob].\n\n[1:She] paid [2?:him].")
    [entity] = EntityIndex(doc).find_entities(doc.text.index("She"), len(doc.text))
    assert (entity.chain.name, entity.mentions) == ("Ann", [(14, 17)])


@pytest.mark.parametrize(
    ("text", "max_words", "expected"),
    [
        ("Ann left. Bob came home. It rained.", 6, ["Ann left. Bob came home.", "It rained."]),
        ("Ann left the old house today.", 4, ["Ann left the old", "house today."]),
        ("Ann left early.\n\nBob came. It rained.", 6, ["Ann left early.", "Bob came. It rained."]),
        ("Ann left.\n\n# News\n\nBob came home.", 5, ["Ann left.", "# News\n\nBob came home."]),
        ("Ann's well-known (old) van.", 1, ["Ann's", "well-known", "(old)", "van."]),
        ("Run it:\n\n```\na b.\n\n# c\n```\n", 6, ["Run it:", "```\na b.\n\n# c\n```"]),
        ("```\na b\nc d e\n```", 4, ["```\na b", "c d e\n```"]),
        (
            '<p>Ann left.</p>\n<p class="a b">Hi</p>',
            4,
            ["<p>Ann left.</p>", '<p class="a b">Hi</p>'],
        ),
        ("It ran.\n\n| a |\n|---|\n| b |", 7, ["It ran.", "| a |\n|---|\n| b |"]),
        (" \n", 5, []),
        ("", 5, []),
    ],
)
def test_chunks_end_at_the_strongest_boundary(parse, text, max_words, expected):
    assert [chunk.text for chunk in split_chunks(parse(text), max_words)] == expected


@pytest.mark.parametrize("max_words", [0, -1, 2.5, "9", True, None])
def test_max_words_must_be_a_positive_integer(parse, max_words):
    with pytest.raises(ValueError, match="`max_words` must be a positive integer"):
        split_chunks(parse("Ann left."), max_words)


WORDS = 'Ann Bob she he They it her left. met the van "She said," # ``` `it` <b> [a](b) > é'.split()
pieces = st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", " ", " ", "\n", "\n\n", "\u00a0"]))


@settings(max_examples=60)
@given(st.lists(pieces, max_size=30), st.integers(1, 8))
def test_chunks_cover_the_text_and_edits_reproduce_them(fast_nlp, pairs, max_words):
    doc = fast_nlp("".join(word + space for word, space in pairs))
    chunks = split_chunks(doc, max_words)
    assert [word for chunk in chunks for word in chunk.text.split()] == doc.text.split()
    assert all(len(chunk.text.split()) <= max_words for chunk in chunks)
    results = rewrite_chunks(doc, chunks, 0, descriptions=True)
    for chunk, (text, edits) in zip(chunks, results, strict=True):
        for edit in reversed(edits):
            assert doc.text[edit.start : edit.end] == edit.old
            text = text[: edit.new_start] + edit.old + text[edit.new_end :]
        assert text == chunk.text

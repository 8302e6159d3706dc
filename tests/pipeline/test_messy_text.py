"""Any text is resolved without a fault, and its layout does not change the links."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pipelines import assert_consistent, build_pipeline, read_results
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import Doc

from spacy_arhybrid.pronouns import PERSONAL_FORMS, THIRD_PERSON_FORMS

WORDS = [
    *sorted(PERSONAL_FORMS),
    *["He's", "they're", "IT", "It", "Anna", "Peter Hall", "Dr.", "the nurses", "a key", "each"],
    *["Anna lost her key", "and", "of", "that", "who", "said", "gave", "is", "was", "have", "'s"],
    *".,:;?\"“”'’()[]-*#",
]
SEPARATORS = [" "] * 12 + ["", "  ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u2028", "\u200b"]
pieces = st.one_of(*[st.sampled_from(WORDS)] * 4, st.text(max_size=4))
messy_text = st.lists(st.tuples(pieces, st.sampled_from(SEPARATORS)), max_size=30).map(
    lambda words: "".join(word + separator for word, separator in words)
)

CLEAN = [
    "Daniel parked his van behind the baker's shop.",
    'Then he said, "The nurses have finished their shift."',
    "Mary was late, because she was busy.",
]
LAYOUTS = {
    "CRLF": "\r\n".join(CLEAN),
    "hard wraps": textwrap.fill(" ".join(CLEAN), 28),
    "curly quotes": " ".join(CLEAN).replace(' "', " “").replace('"', "”").replace("'", "’"),
    "Markdown list": "".join(f"- {sentence}\n" for sentence in CLEAN),
    "capitals": " ".join(CLEAN).upper(),
    "lower case": " ".join(CLEAN).lower(),
    "extra spaces": "  " + "   ".join(CLEAN) + " \n",
}


@pytest.fixture(scope="module")
def nlp(base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", rewrite_threshold=0.0)


def assert_valid(doc):
    assert_consistent(doc)
    original, rewritten = doc.text, doc._.resolved_text
    parts, position = [], 0
    for edit in doc._.resolved_edits:
        assert position <= edit.start < edit.end <= len(original)
        parts += [original[position : edit.start], rewritten[edit.new_start : edit.new_end]]
        position = edit.end
        span = doc.char_span(edit.start, edit.end, alignment_mode="expand")
        assert any(t.lower_ in THIRD_PERSON_FORMS or t.pos_ in ("VERB", "AUX") for t in span)
    assert "".join(parts) + original[position:] == rewritten


@settings(max_examples=60)
@given(texts=st.lists(messy_text, min_size=1, max_size=3))
def test_messy_text_gives_valid_results_in_any_batch(base_nlp, nlp, texts):
    parsed = list(base_nlp.pipe(texts))
    for doc, alone in zip(nlp.pipe([doc.copy() for doc in parsed]), parsed, strict=True):
        assert_valid(doc)
        assert read_results(doc) == read_results(nlp(alone))


@settings(max_examples=40)
@given(text=messy_text, cut=st.integers(0, 20), length=st.integers(1, 30))
def test_messy_text_stays_consistent_when_cut_joined_and_merged(base_nlp, nlp, text, cut, length):
    doc = nlp(base_nlp(f"Anna lost her key. {text}"))
    doc_slice = doc[min(cut, len(doc) - 1) : cut + length].as_doc(copy_user_data=True)
    joined = Doc.from_docs([doc_slice, doc, doc_slice], exclude=["tensor"])
    for changed in (doc_slice, joined, merge_noun_chunks(merge_entities(doc))):
        assert_consistent(changed)
        assert read_results(changed)["text"] is not None


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_does_not_change_the_referents(nlp, parse, layout):
    doc = nlp(parse(LAYOUTS[layout]))
    referents = [token._.referent for token in doc if token.lower_ in THIRD_PERSON_FORMS]
    assert [span and span.root.lower_ for span in referents] == [
        "daniel",
        "daniel",
        "nurses",
        "mary",
    ]

"""Markup changes no result, and no result changes markup."""

import pickle
import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pipelines import build_pipeline, read_results
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_arhybrid.discourse.views import read_view

LINKED = "[Irene Vashtel](https://example.org/irene) founded a lab. She still works."
SENTENCES = [
    "{Anna Berg} parked {her} van.",
    "{She} thanked {Tom Reyl}, and {he} smiled.",
    "{The nurses} finished {their} shift.",
    "The {R&amp;D} team met, and {it} grew.",
    "The {a\\*b} tool failed because {it}'s old.",
    '{Anna Berg} left. "{She} is late," Tom said.',
]
MARKDOWN_INLINES = [
    *["{}"] * 4,
    *["*{}*", "**{}**", "`{}`", "[{}](/her 'his')", "[{}]", "![{}](its.png)", "<b id='he'>{}</b>"],
]
MARKDOWN_BLOCKS = [
    *["{}"] * 3,
    *["## {}", "{}\n---", "- {}", "1. {}", "> {}", "```\n{}\n```", "    {}", "<!-- {} -->"],
    *["| A |\n|---|\n| {} |", "<pre>\n{}\n</pre>", "[her]: /a\n[Anna Berg]: /b ({})"],
]
HTML_INLINES = [*["{}"] * 3, "<b>{}</b>", "<a title='he > her'>{}</a>", "<code>{}</code>"]
HTML_BLOCKS = [
    *["<p>{}</p>"] * 3,
    *["<h2>{}</h2>", "<ul><li>{}</ul>", "<pre>{}</pre>", "<script>{}</script>", "<!-- {} -->"],
]
HTML_MARKUP = re.compile(r"(?s)<!--.*?-->|<(pre|script|code)>.*?</\1>|<(?:'[^']*'|[^>])*>")


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("hybrid_selector", config={"preset": "fast", "rewrite_threshold": 0.0})
    return nlp


@st.composite
def draw_documents(draw, inlines, blocks):
    def decorate_phrase(match):
        return draw(st.sampled_from(inlines)).format(match[1])

    sentences = draw(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=5))
    return draw(st.sampled_from(["\n\n", "\r\n\r\n"])).join(
        draw(st.sampled_from(blocks)).format(re.sub("{(.*?)}", decorate_phrase, sentence))
        for sentence in sentences
    )


def read_markdown_structure(text):
    """Return all but the prose, by a parser that is independent of the product's."""
    blocks = MarkdownIt().enable("table").parse(text)
    return [
        (token.type, token.attrs, token.content if token.type != "inline" else "")
        for block in blocks
        for token in (block, *(block.children or ()))
        if token.type != "text"
    ]


def get_link_texts(doc):
    return [(link.anaphor.text, link.antecedent.text) for link in doc._.antecedent_links]


@settings(max_examples=80)
@given(text=draw_documents(MARKDOWN_INLINES, MARKDOWN_BLOCKS))
def test_markdown_keeps_its_structure_and_code(nlp, text):
    text = f"# Notes\n\nOmar Haddad lost his key.\n\n{text}"
    resolved = nlp(text)._.resolved_text
    assert "Omar Haddad lost Omar Haddad's key." in resolved
    assert read_markdown_structure(resolved) == read_markdown_structure(text)


@settings(max_examples=50)
@given(text=draw_documents(HTML_INLINES, HTML_BLOCKS))
def test_html_keeps_its_structure_and_code(nlp, text):
    text = f"<p>Omar Haddad lost his key.</p>{text}"
    resolved = nlp(text)._.resolved_text
    assert "Omar Haddad lost Omar Haddad's key." in resolved
    before, after = ([m[0] for m in HTML_MARKUP.finditer(t)] for t in (text, resolved))
    assert after == before


@settings(max_examples=150)
@given(
    pieces=st.lists(
        st.sampled_from(
            [
                *"Anna|she|her|it|lost|.|Brand-\n|https://a.org|[3]|no he comido nada|é|😀".split(
                    "|"
                ),
                *"* ** _ ` ``` [ ] ](x) ![ < > <b> </b> <p> <pre> <!-- -->".split(),
                *["&amp;", "&#10;", "$", "\\"],
                *[" ", " ", " ", "    ", "\n", "\n\n", "\r", "\f", "\xa0", "\u200b", "---", "|-|"],
            ]
        ),
        max_size=25,
    )
)
def test_any_markup_gives_a_valid_view(nlp, pieces):
    doc = nlp("".join(pieces))
    view = read_view(doc)
    assert view.doc.text == (view.prose.text if view.prose else doc.text)
    assert all(0 <= e.start < e.end <= len(doc.text) for e in doc._.resolved_edits)
    assert all(chain.main.text for chain in doc._.chains)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LINKED, LINKED.replace("She", "Irene Vashtel")),
        ("<p>Tom met Anna and thanked her.</p>", "<p>Tom met Anna and thanked Anna.</p>"),
        ("<p>AT&amp;T grew. It&rsquo;s big.</p>", "<p>AT&amp;T grew. AT&amp;T is big.</p>"),
        (
            "Helena Brand-\nstetter left. She wept.",
            "Helena Brand-\nstetter left. Helena Brandstetter wept.",
        ),
        ("Anna kept [her notes].\n\n[her notes]: /a", None),
        ("Carlos llegó tarde y dijo: no he comido nada.", None),
    ],
)
def test_a_replacement_has_only_words(nlp, text, expected):
    doc = nlp(text)
    assert doc._.resolved_text == (expected or text)
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]


@pytest.mark.parametrize("subject", ["`make all`", "`kubectl`", "$x^2$", "https://example.org"])
def test_code_is_no_mention(nlp, subject):
    assert get_link_texts(nlp(f"{subject} is slow. It needs work.")) == []


def test_no_break_spaces_change_no_result(nlp):
    text = "Mr. Finch parked his van. He thanked Dr. Anna Berg, and she smiled."
    docs = nlp(text), nlp(text.replace(" ", "\xa0"))
    plain, spaced = ([link.to_json() for link in doc._.antecedent_links] for doc in docs)
    assert len(plain) >= 3
    assert repr(spaced).replace("\\xa0", " ") == repr(plain)
    assert docs[1]._.resolved_text.replace("\xa0", " ") == docs[0]._.resolved_text


def test_results_survive_a_docbin_without_a_pipeline(nlp):
    doc = nlp(LINKED)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [restored] = DocBin().from_bytes(data).get_docs(Vocab())
    assert read_results(restored) == read_results(doc)
    assert [t.dep_ for t in read_view(restored).doc] == [t.dep_ for t in read_view(doc).doc]


def test_joined_docs_are_rewritten_like_their_parts(nlp):
    docs = [nlp("Tom lost his key."), nlp(LINKED), nlp("*Omar Haddad* parked his van.")]
    joined = Doc.from_docs(docs, exclude=["tensor"])
    assert joined._.resolved_text == " ".join(doc._.resolved_text for doc in docs)
    assert [chain.name for chain in joined._.chains] == [c.name for d in docs for c in d._.chains]


def test_a_pipeline_without_a_parser_projects_the_parse(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "hobbs_resolver", rewrite_threshold=0.0)
    doc = nlp(parse("Anna lost her key.\n\n```\nTom lost his key.\n```"))
    assert get_link_texts(doc) == [("her", "Anna")]


def test_only_the_sentences_with_markup_are_parsed_again():
    texts = []

    @Language.component("record_parsed_texts", assigns=["token.tag"])
    def record_parsed_texts(doc):
        texts.append(doc.text)
        return doc

    @Language.component("record_other_texts")
    def record_other_texts(doc):
        texts.append(None)
        return doc

    nlp = spacy.load("en_core_web_sm")
    for factory in (
        "record_parsed_texts",
        "record_other_texts",
        "hobbs_resolver",
        "mitkov_resolver",
    ):
        nlp.add_pipe(factory)
    filler = "The shop was closed on that day. " * 20
    text = f"{filler}Then **Anna** lost her key. {filler}"
    nlp(text)
    nlp(filler)
    assert texts == [text, None, "Then Anna lost her key. ", filler, None]


def test_a_view_has_the_span_groups_and_entity_ids_of_its_source(parse):
    doc = parse("**Anna** met Tom.")
    name = doc.char_span(13, 16)
    doc.ents = [Span(doc, name.start, name.end, "PERSON", kb_id="Q1")]
    doc.spans["speakers"] = [Span(doc, 0, len(doc), "Ravi")]
    view = read_view(doc).doc
    assert [(entity.text, entity.kb_id_) for entity in view.ents] == [("Tom", "Q1")]
    assert [(s.text, s.label_) for s in view.spans["speakers"]] == [("Anna met Tom.", "Ravi")]


def test_a_pickled_pipeline_still_parses_markup(nlp):
    copy = pickle.loads(pickle.dumps(nlp))
    assert read_results(copy(LINKED)) == read_results(nlp(LINKED))


def test_markup_is_parsed_in_worker_processes(nlp):
    docs = nlp.pipe([LINKED] * 2, n_process=2, batch_size=1)
    assert list(map(read_results, docs)) == [read_results(nlp(LINKED))] * 2


def test_a_sourced_component_builds_views_in_the_vocabulary_of_the_doc(nlp):
    target = spacy.load("en_core_web_sm")
    doc = target("The <b>blickets</b> lost <i>their</i> keys.")
    selector = target.add_pipe("hybrid_selector", source=nlp)
    [view] = selector.source.get_batch([doc], nlp).views
    assert view.doc[1].lemma_ == "blicket"
    assert read_results(selector(doc)) == read_results(nlp(doc.text))


def test_a_bracket_is_escaped_where_it_could_match_a_link_definition(parse):
    texts = "*Anna* left.", "*Anna* left.\n\n[Anna]: /anna"
    assert [read_view(parse(text)).escape_text("[") for text in texts] == ["[", "\\["]

"""Whole flows for "I" and "you", on the real parser."""

import pytest
from pipelines import build_pipeline
from spacy.tokens import Span

FORMS = {"i", "me", "my", "you", "your"}
EMAIL_THREAD = """From: Colm Brady <colm@example.com>
To: Priya Nair <priya@example.com>
Subject: Re: Slides

I fixed the chart. Can you check it?

On Mon, 3 Mar 2025 at 09:14, Priya Nair wrote:
> I found a mistake. Did you see my note?
"""
CASES = [
    ("Anika: I sent it.\nBruno: I missed it. Can you resend?", ["Anika", "Bruno", "Anika"]),
    ("User: Can you help me?\nAssistant: I can.", ["Assistant", "User", "Assistant"]),
    (
        "Anna: Tom, did you call?\nEva: Nobody called.\nTom: Can you forgive me, Eva?",
        ["Tom", "Eva", "Tom"],
    ),
    (EMAIL_THREAD, ["Colm Brady", "Priya Nair", "Priya Nair", "Colm Brady", "Priya Nair"]),
    ("From: Anna Berg\nTo: Tom Lee, Eva Ruiz\n\nDid you vote?", ["Tom Lee + Eva Ruiz"]),
    (
        "Dear Mr. Okafor,\n\nI got your letter.\n\nSincerely,\nHelen Marsh",
        ["Helen Marsh", "Mr. Okafor"],
    ),
    ("WEBVTT\n\n00:01.000 --> 00:04.000\n<v Anna Berg>I think so.", ["Anna Berg"]),
    ('Anna: Tom said, "I quit." I was glad.\nEva: Really?', ["Tom", "Anna"]),
    ("Anna: You never know.\nTom: Did you try?", ["", "Anna"]),
    ("Note: I changed the port.\nWarning: I have not tested it.", ["", ""]),
    ('Vera turned to Tobias. "You are late," she said. "I know," Tobias answered.', ["Tobias"] * 2),
]


@pytest.fixture(scope="module", params=["fast", "balanced"])
def nlp(request, base_nlp):
    return build_pipeline(base_nlp.vocab, "hybrid_selector", preset=request.param)


def list_referents(doc):
    return [" + ".join(map(str, token._.referents)) for token in doc if token.lower_ in FORMS]


def add_turns(doc, *speakers):
    """Give each sentence a speaker."""
    ends = [token.i + 1 for token in doc if token.text in ".?"]
    bounds = zip([0, *ends[:-1]], ends, speakers, strict=True)
    doc.spans["speakers"] = [Span(doc, *bound) for bound in bounds]
    return doc


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_referents(nlp, parse, text, expected):
    assert list_referents(nlp(parse(text))) == expected


def test_a_batch_gives_the_same_links(nlp, parse):
    docs = nlp.pipe(parse(text) for text, _ in CASES)
    assert [list_referents(doc) for doc in docs] == [expected for _, expected in CASES]


def test_each_speaker_has_one_chain_with_all_their_labels(nlp, parse):
    doc = nlp(parse("Speaker 1: I came.\nSpeaker 2: I left.\nSpeaker 1: I stayed."))
    assert [[mention.text for mention in chain] for chain in doc._.chains] == [
        ["Speaker 1", "I", "Speaker 1", "I"],
        ["Speaker 2", "I"],
    ]


def test_speakers_that_the_text_does_not_name_have_chains_but_no_referent(nlp, parse):
    doc = nlp(add_turns(parse("I came. I left. Did you see me? I did."), *"ABAB"))
    assert [[mention.start for mention in chain] for chain in doc._.chains] == [[0, 9], [3, 7, 11]]
    assert set(list_referents(doc)) == {""}


def test_a_span_s_speaker_is_found_in_the_text(nlp, parse):
    doc = parse("Mr. Berg invited Anna Berg. I am glad.")
    doc.spans["speakers"] = [Span(doc, 0, 6, "Host"), Span(doc, 6, len(doc), "AnnaBerg")]
    assert list_referents(nlp(doc)) == ["Anna Berg"]


def test_he_is_neither_the_speaker_nor_the_addressee(nlp, parse):
    doc = nlp(parse("Anna: Did you see the plumber, Tom?\nTom: No, he forgot."))
    assert doc[-3]._.referent.text == "the plumber"


def test_no_mention_runs_into_the_next_field(nlp, parse):
    text = (
        "Patient: Lena Okafor\nChief complaint: cough\nPlan: She will rest, as Lena Okafor asked."
    )
    mentions = [mention.text for chain in nlp(parse(text))._.chains for mention in chain]
    assert "Lena Okafor" in mentions
    assert not any("\n" in mention for mention in mentions)


def test_barbu2002_links_no_participant(base_nlp, parse):
    nlp = build_pipeline(base_nlp.vocab, "hybrid_selector", preset="barbu2002")
    assert list_referents(nlp(parse(CASES[0][0]))) == [""] * 3

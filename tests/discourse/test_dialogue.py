"""Turns and fields depend on the text and the lexicon alone."""

from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_arhybrid.discourse.dialogue import read_dialogue

TOKENIZER = spacy.blank("en")


def list_turns(doc):
    """Return each turn's speaker and body."""
    doc = TOKENIZER(doc) if isinstance(doc, str) else doc
    return [
        (turn.speaker.name, doc.text[turn.body_start : turn.end].strip())
        for turn in read_dialogue(doc).turns
    ]


def list_parties(text):
    """Return each turn's speaker and recipients."""
    return [
        (turn.speaker.name, *(recipient.name for recipient in turn.recipients))
        for turn in read_dialogue(TOKENIZER(text)).turns
    ]


@pytest.mark.parametrize(
    "template",
    [
        "{}: {}\n",
        "{}: {}\r\n\r\n",
        "{}:\n{}\n\n",
        "{}: {} ",
        "**{}:** {}\n",
        "- {}: {}\n",
        "[09:14] {}: {}\n",
        "00:09:14 {}: {}\n",
        "[3/1/24, 9:14:02 PM] {}: {}\n",
        "3/1/24, 21:14 - {}: {}\n",
        "{} (09:14): {}\n",
        "{} [Finance]: {}\n",
        "{}, Head of Sales: {}\n",
        "{}  0:03\n{}\n\n",
        "{} — Today at 9:14 AM\n{}\n",
        "09:14:02 From {} to Everyone: {}\n",
        "[09:14] <{}> {}\n",
        "\n\n7\n00:00:01,000 --> 00:00:04,000\n{}: {}",
        "\n\n00:01.000 --> 00:04.000\n<v {}>{}",
        "\r\n\r\ncue-1\r\n00:01.000 --> 00:04.000 align:start\r\n<v.loud {}>{}</v>",
    ],
)
def test_transcript_formats(template):
    turns = [("Anna Berg", "I am late."), ("Tom", "So am I.")]
    assert list_turns("".join(template.format(*turn) for turn in turns)) == turns


@pytest.mark.parametrize(
    "names",
    [
        ("User", "Assistant"),
        ("user", "assistant"),
        ("Human", "AI"),
        ("Speaker 1", "Speaker 2"),
        ("SPEAKER_00", "SPEAKER_01"),
        ("Speaker A", "Speaker B"),
        ("Q", "A"),
        ("Dr. Okonjo", "Patient"),
        ("THE COURT", "MS. REYES"),
        ("anna_b", "tom42"),
        ("Zoë Åkesson", "Ludwig van Dijk"),
    ],
)
def test_kinds_of_speaker_name(names):
    text = "{}: Is the room free?\n{}: I think so.".format(*names)
    assert [name for name, _ in list_turns(text)] == list(names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Note: I changed it.\nWarning: I did not test it.", ["Note", "Warning"]),
        ("Pros: I like it.\nCons: I paid.\nPros: I won.", ["Pros", "Cons", "Pros"]),
        (
            "Symptom: I cannot log in.\nFix: I reset it.\nSymptom: I wait.",
            ["Symptom", "Fix", "Symptom"],
        ),
        (
            "Patient: Lena Okafor\nHPI: I saw her.\nDate of birth: 3 May",
            ["Patient", "HPI", "Date of birth"],
        ),
        ("Anna Berg: head of design.\nTom Lee: engineer.", ["Anna Berg", "Tom Lee"]),
        ("Admin: you can delete posts.\nEditor: you can edit them.", ["Admin", "Editor"]),
        ("From: Paris\nTo: Rome\n\nI flew.", ["From", "To"]),
        ("apiVersion: v1\nname: my-app\napiVersion: v2", ["apiVersion", "name", "apiVersion"]),
        ("Harrisburg: I-83 north.", ["Harrisburg"]),
        ("Anna said: I agree.\nTom said: I do too.", []),
        ("We gave the keys to\nthe porter: I saw it.", []),
        ("In 1929 Virginia Woolf wrote:\nI need a room.", []),
    ],
)
def test_labels_that_are_no_speakers(text, expected):
    turns, fields = read_dialogue(TOKENIZER(text))
    assert not turns
    assert [text[slice(*field.label)] for field in fields] == expected


def test_a_field_or_heading_ends_a_turn_except_a_chat_role_s():
    text = "Anna: I left.\nAction: I call.\nTom: Yes.\nI came.\n## Notes\nI wrote this."
    assert list_turns(text) == [("Anna", "I left."), ("Tom", "Yes.\nI came.")]
    text = "User: Help me.\nAssistant: Sure.\nNote: I may err."
    assert list_turns(text)[1] == ("Assistant", "Sure.\nNote: I may err.")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Anna Berg", "Tom", "BERG"], ["Anna Berg", "Tom", "Anna Berg"]),
        (["Anna Berg", "Anna", "Anna Berg"], ["Anna Berg", "Anna", "Anna Berg"]),
        (["Anna Berg", "Tom Berg", "Berg"], ["Anna Berg", "Tom Berg", "Berg"]),
    ],
)
def test_a_short_label_is_the_full_name_that_it_replaces(labels, expected):
    text = "".join(f"{label}: I agree.\n" for label in labels)
    assert [name for name, _ in list_turns(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'From: "Berg, Anna" <anna@example.com>\nTo: Tom Lee <tom@example.com>,\n Eva Ruiz\n',
            [("Berg, Anna", "Tom Lee", "Eva Ruiz")],
        ),
        (
            "From: Berg, Anna\r\nSent: Monday\r\nTo: Lee, Tom; Ruiz, Eva\r\nSubject: x\r\n\r\nHi.",
            [("Berg, Anna", "Lee, Tom", "Ruiz, Eva")],
        ),
        (
            "From: tom@example.com\nTo: Anna Berg\n\nYes.\n\n-----Original Message-----\n"
            "From: Anna Berg\nTo: Tom Lee [mailto:tom@example.com]\n\nReady?",
            [("Tom Lee", "Anna Berg"), ("Anna Berg", "Tom Lee")],
        ),
        (
            "Done.\n\nBest,\nTom\n\nOn Mon, Mar 3, 2025 at 9:14 AM Anna Berg <anna@example.com>\n"
            "wrote:\n> Is it done?\n>\n> On 2 March 2025, Tom Lee wrote:\n>> I start today.",
            [("Tom Lee", "Anna Berg"), ("Anna Berg", "Tom Lee"), ("Tom Lee", "Anna Berg")],
        ),
        (
            "From: Tom Lee\nTo: Anna Berg\n\n> Ready?\nYes.\n> Sure?\nYes.",
            [("Tom Lee", "Anna Berg"), *[("Anna Berg", "Tom Lee"), ("Tom Lee", "Anna Berg")] * 2],
        ),
        ("On Monday, Anna Berg wrote:\n> Ready?\n\nYes.", [("Anna Berg", ""), ("", "Anna Berg")]),
        ("Hi Tom,\n\nI am away.\n\nAnna\n", [("Anna",)]),
        ("I am away.\n-- \nAnna Berg\nHead of Design", [("Anna Berg",)]),
        ("I am away.\n\nThanks, Anna", []),
        ("> I am away.\n\nA quotation in Markdown.", []),
    ],
)
def test_senders_and_recipients(text, expected):
    assert list_parties(text) == expected


def test_a_letter_in_a_story_or_a_chat_is_a_turn_of_its_own():
    letter = "Dear Tom,\n\nI am well.\n\nYours truly,\nAnna"
    assert list_turns(f"I opened it.\n\n{letter}\n\nI put it down.") == [("Anna", letter)]
    turns = list_turns(f"User: Draft it for me.\nAssistant: Here.\n\n{letter}\n\nUser: Good.")
    assert [turn for turn in turns if turn[1]] == [
        ("User", "Draft it for me."),
        ("Assistant", "Here."),
        ("Anna", letter),
        ("User", "Good."),
    ]


def test_spans_override_the_text_and_may_nest():
    doc = TOKENIZER("Tom: I came. I saw. I left.")
    doc.spans["speakers"] = [Span(doc, 5, 8, "Eva"), Span(doc, 0, 11, "Anna")]
    assert list_turns(doc) == [("Anna", "Tom: I came."), ("Eva", "I saw."), ("Anna", "I left.")]


@pytest.mark.parametrize("start", [0, 3])
def test_a_span_takes_the_label_that_spells_its_speaker(start):
    doc = TOKENIZER("Anna Berg: I came.")
    doc.spans["speakers"] = [Span(doc, start, 6, "anna_berg")]
    assert read_dialogue(doc).turns[0].speaker == ("anna_berg", (0, 9))


def test_a_span_without_a_label_is_an_error():
    doc = TOKENIZER("I came.")
    doc.spans["speakers"] = [doc[:]]
    with pytest.raises(ValueError, match="has no label"):
        read_dialogue(doc)


def test_get_turn_index():
    text = "Minutes\nAnna: I came.\nTom: I left.\nNote: late"
    dialogue = read_dialogue(TOKENIZER(text))
    words = ["Minutes", "Anna", "came", "left", "late"]
    assert [dialogue.get_turn_index(text.index(word)) for word in words] == [-1, 0, 0, 1, -1]


LINES = [
    *["", "Anna: I do.", "Tom:", "Note: I", "User: you?", "From: Eva Ruiz", "To: a@example.com"],
    *["Subject:", "> I", ">> Eva: I", "On Monday, Tom Lee wrote:", "Dear Tom,", "Best,", "Anna"],
    *["--", "<v Eva>I", "00:01.000 --> 00:02.000", "Tom  0:03", "# Title", " , ;"],
]


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_turns_are_ordered_and_disjoint(lines):
    text = "\n".join(lines)
    turns = read_dialogue(TOKENIZER(text)).turns
    offsets = [0, *(o for t in turns for o in (t.start, t.body_start, t.end)), len(text)]
    assert all(a <= b for a, b in pairwise(offsets))

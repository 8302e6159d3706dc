"""Subtitle cues, several fields on one line, and inverted names in email headers."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "1\n00:00:01,000 --> 00:00:03,000\nTom said that\n\n"
            "2\n00:00:03,500 --> 00:00:06,000\nhe is late.\n\n"
            "3\n00:00:07,000 --> 00:00:08,000\nHe is.",
            "Tom said that\nhe is late.\n\nHe is.",
        ),
        ("WEBVTT\r\n\r\n00:01.000 --> 00:03.000 align:start\r\nHello.", "WEBVTT\n\nHello."),
        ("Patient: Ann Lee   MRN: 4488\tDOB: 1948", "Patient: Ann Lee\nMRN: 4488\nDOB: 1948"),
        ("Name: Ann Lee | Job title: Pilot", "Name: Ann Lee\nJob title: Pilot"),
        (
            'From: Chen, Wei <w@example.com>\nTo: Lee, Ann; "Berg, Tom" <t@example.com>',
            'From: Wei Chen <w@example.com>\nTo: Ann Lee; "Tom Berg" <t@example.com>',
        ),
    ],
)
def test_line_format_is_normalized(get_prose, text, expected):
    assert get_prose(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Note: It failed.  Reason: the disk was full.",
        "The ratio fell   Fast: it was a surprise.",
        "From: Ann\nTo: Tom, Robert",
        "From: Acme, Inc. <sales@example.com>",
        "The arrow in a --> b is no cue.",
    ],
)
def test_similar_text_is_unchanged(get_prose, text):
    assert get_prose(text) is None

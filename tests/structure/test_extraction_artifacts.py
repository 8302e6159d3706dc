import pytest

ARTIFACTS = [
    ("Mr.\xa0Finch's of\ufb01ce\u200b", "Mr. Finch's office"),
    ("\x1b[1;31mAnna\x1b[0m left.", "Anna left."),
    ("Ivo Marchetti[3][4, 7] died [5].[citation needed]", "Ivo Marchetti died."),
    ("Marta Lopez¹ mapped 5 km².²", "Marta Lopez mapped 5 km²."),
    ("OSLO (Newswire) - The firm grew.", "The firm grew."),
    ("LONDON, March 3 (Reuters) - The firm grew.", "The firm grew."),
    ("NEW YORK, Jan. 5, 2024 /PRNewswire/ -- The firm grew.", "The firm grew."),
    ("SEATTLE--(BUSINESS WIRE)--The firm grew.", "The firm grew."),
    ("Firm grows\n\nPORTLAND, Ore. — The firm grew.", "Firm grows\n\nThe firm grew."),
    (
        "Helena Brand-\r\n  stetter left the govern-\nment.",
        "Helena Brandstetter left the government.",
    ),
    ("Tom Ash-\ndown is well-\nknown.", "Tom Ashdown is well-known."),
    ("the Oslo-\nbased Anna Smith-\nJones", "the Oslo-based Anna Smith-Jones"),
    ("the co-\nop, a co-op", "the co-op, a co-op"),
    ("the gov\u00ad\nernment", "the government"),
    ("Anna left.\nPage 2 of 9\nShe came.", "Anna left.\n\nShe came."),
    ("Norvatek\nAnna left.\n\fNorvatek\nShe came.", "Anna left.\n\nShe came."),
    (
        "Anna left.\nNorvatek Annual Report 3\nShe came.\nNorvatek Annual Report 4\nGo.",
        "Anna left.\n\nShe came.\n\nGo.",
    ),
    (
        "Harbour Works\nThe firm then hired Helena Brand-\n\n3\n\nHarbour Works\nstetter today.",
        "The firm then hired Helena Brandstetter today.",
    ),
]
NO_ARTIFACTS = [
    "[09:14] Anna: I left [laughs].",
    "Anna Berg (CEO) - She joined in May.",
    "ANNA - I left early.\nBRUNO - I stayed late.",
    "CHAPTER ONE - The old sailor",
    "the pre-\nand post-war years",
    "Anna: I saw Tom-\nBruno: Who?",
    "Anna Berg\nI left.\n\nTom Reyl\nWhy?\n\nAnna Berg\nIt rained.",
    "Chapter 1\nAnna left.\n\fChapter 2\nShe came.",
]


@pytest.mark.parametrize(("text", "expected"), ARTIFACTS)
def test_artifacts_are_removed(get_prose, text, expected):
    assert get_prose(text) == expected


@pytest.mark.parametrize("text", NO_ARTIFACTS)
def test_similar_text_is_kept(get_prose, text):
    assert get_prose(text) is None

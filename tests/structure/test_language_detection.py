import pytest

FOREIGN = [
    "María dijo que ya he terminado.",
    "Pablo me llamó. He perdido las llaves. He vuelto.",
    "Wo kommt Thomas her?",
    "Anna kom her i går, og Anna sov her.",
    "Ayşe her sabah kahve içer.",
    "He ovat kotona tänään.",
    "Marco lavora nel settore it da anni.",
    "Мария работает в отделе it уже давно.",
]
ENGLISH = [
    "He will die.",
    "Ah, isn't he a man?",
    "François Lefèvre ordered crème brûlée. He loved it.",
    'José García said "buenos días" and he left.',
    "She cooked coq au vin.",
    "He takes metoprolol, lisinopril, atorvastatin, amlodipine, metformin, apixaban.",
    "He ran kubectl apply via ssh.",
    "lol tom sooo tired rn, he finna sleep",
    "She cited New York Times Co. v. Sullivan, 86 S.Ct. 958, 30 L.Ed.2d 296.",
]


@pytest.mark.parametrize("text", FOREIGN)
def test_a_foreign_text_has_no_prose(get_prose, text):
    assert get_prose(text) == ""


@pytest.mark.parametrize("text", FOREIGN)
def test_a_foreign_paragraph_is_removed_from_english(get_prose, text):
    prose = get_prose(f"Anna read the note.\n\n{text}\n\nShe smiled.")
    assert [word for word in prose.split() if word[0].isalpha()] == (
        "Anna read the note. She smiled.".split()
    )


def test_a_foreign_quotation_keeps_its_marks(get_prose):
    text = 'Carlos was late. "No he comido nada," he said.'
    assert get_prose(text) == 'Carlos was late. "" he said.'


@pytest.mark.parametrize("text", ENGLISH)
def test_english_with_foreign_words_is_kept(get_prose, text):
    assert get_prose(text) is None

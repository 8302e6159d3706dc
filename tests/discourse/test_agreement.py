import pytest
from parses import build_table, find_mention, get_mention_text

from spacy_arhybrid.discourse.agreement import HE, IT, SHE, THEY

BITS = {"he": HE, "she": SHE, "it": IT, "they": THEY}


def format_pronoun_bits(bits):
    return " ".join(pronoun for pronoun, bit in BITS.items() if bits & bit)


def get_agreeing_pronouns(*phrases, genders=None):
    """The pronouns that agree with the last of some subjects."""
    discourse = build_table(*(f"(nsubj {phrase}) moved ." for phrase in phrases), genders=genders)
    return format_pronoun_bits(discourse.agreement.pronouns[-1])


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the pump", "it"),
        ("the pumps/NNS", "they"),
        ("the man", "he"),
        ("the queen", "she"),
        ("(poss his) sister", "she"),
        ("the people", "they"),
        ("the data", "it they"),
        ("the team", "it they"),
        ("the dog", "he she it"),
        ("someone", "he she they"),
        ("something", "it"),
        ("this/DT", "it"),
        ("these/DT", "they"),
        ("Mary (cc and) (conj Peter)", "they"),
        ("Mary (cc or) (conj Peter)", "he she it they"),
        ("Mary", "she"),
        ("(compound Peter) Smith", "he"),
        ("(compound Mrs.) Smith", "she"),
        ("(compound Mr.) Kim", "he"),
        ("(compound Dr.) (compound Mary) Smith", "she"),
        ("Robin//PERSON", "he she"),
        ("Qorvath//PERSON", "he she"),
        ("(compound Acme) Inc.", "it they"),
        ("(compound Mill) Street//FAC", "it"),
        # After a common first name, the last word may be a surname.
        ("(compound Mary) Street//FAC", "she it"),
        ("(compound Peter) Hall//FAC", "he it"),
        ("she", "she"),
        ("we", ""),
    ],
)
def test_which_pronouns_agree(phrase, expected):
    assert get_agreeing_pronouns(phrase) == expected


@pytest.mark.parametrize("job", ["nurse", "engineer", "secretary", "carpenter", "doctor"])
def test_occupations_carry_no_gender(job):
    assert get_agreeing_pronouns(f"the {job}") == "he she they"


def test_an_unknown_name_agrees_with_he_and_she_whatever_the_recogniser_says():
    assert get_agreeing_pronouns("Qorvath//ORG") == "he she it they"


def test_an_unknown_noun_is_taken_for_a_person_only_where_it_acts():
    discourse = build_table("(nsubj The qorvath) made (dobj a zeltrum) .")
    assert list(map(format_pronoun_bits, discourse.agreement.pronouns)) == ["he she it", "it"]
    assert discourse.agreement.possible[-1] & HE


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("(nsubj The (compound Texas) border) closed .", "Texas"),
        ("(nsubj Mary) left (npadvmod (amod last) week) .", "last week"),
        ("(nsubj Mary) ate (dobj all/DT) .", "all"),
    ],
)
def test_some_phrases_are_left_to_the_learned_methods(sentence, phrase):
    discourse = build_table(sentence)
    assert discourse.agreement.pronouns[find_mention(discourse, phrase)] == 0
    assert discourse.agreement.possible[find_mention(discourse, phrase)] & IT


def test_a_short_name_has_the_gender_of_the_full_one():
    assert get_agreeing_pronouns("(compound Mary) Qorvath", "Qorvath") == "she"


@pytest.mark.parametrize(
    ("names", "first_variant"),
    [
        (["(compound Ada) Byron", "Byron"], "Ada Byron"),
        (["(compound Ada) Byron", "Ada"], "Ada Byron"),
        (["(compound Ada) Byron", "(compound Peter) Byron"], "Peter Byron"),
        (["(compound Ada) Byron", "(compound Peter) Byron", "(compound Mr.) Byron"], "Peter Byron"),
        (["(compound Mrs.) Byron", "(compound Mr.) Byron"], "Mr. Byron"),
    ],
)
def test_name_variants(names, first_variant):
    discourse = build_table(*(f"(nsubj {name}) moved ." for name in names))
    assert get_mention_text(discourse, discourse.names.entity[-1]) == first_variant


@pytest.mark.parametrize(
    ("phrases", "genders", "expected"),
    [
        (["Mary"], {"they": ["mary"]}, "they"),
        (["Mary"], {"they": ["Mary"], "She": ["Mary"]}, "she they"),
        (["the ship"], {"she": ["SHIP"]}, "she"),
        (["(compound Robin) Smith"], {"they": ["Robin"]}, "they"),
        (["(compound Robin) Smith", "Smith"], {"they": ["Robin  Smith"]}, "they"),
        (["(compound Queen) Mary"], {"he": ["Mary"], "it": ["Queen Mary"]}, "it"),
        (["Maryanne"], {"he": ["Mary"]}, "she"),
        (["(poss Mary 's) car"], {"he": ["Mary"]}, "it"),
        (["Peter (cc and) (conj Mary)"], {"she": ["Peter"]}, "they"),
        (["Mary"], {"he": ["", "(.*)"]}, "she"),
    ],
)
def test_the_users_genders_override_the_lexicon(phrases, genders, expected):
    assert get_agreeing_pronouns(*phrases, genders=genders) == expected

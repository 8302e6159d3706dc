import pytest
from parses import build_table, find_mention, get_mention_text, get_mention_texts

from spacy_arhybrid.discourse import Function, Kind, Person


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("(nsubj The (amod old) pump) stopped .", ["The old pump"]),
        ("(nsubj (poss Mary 's) car) stopped .", ["Mary's", "Mary's car"]),
        ("(nsubj (poss His) car) stopped .", ["His", "His car"]),
        ("(nsubj The lid (prep of (pobj the box))) fell .", ["The lid of the box", "the box"]),
        ("(nsubj Mary (cc and) (conj Peter)) left .", ["Mary", "Peter", "Mary and Peter"]),
        ("(nsubj She (cc and) (conj Peter)) left .", ["She", "Peter", "She and Peter"]),
        ("(nsubj Mary , (appos the nurse) ,) left .", ["Mary, the nurse", "the nurse"]),
        ("(nsubj The man (relcl (nsubj who/WP) ran)) fell .", ["The man who ran"]),
        ("(nsubj The (compound water) pump) stopped .", ["The water pump"]),
        ("(nsubj (compound Ada) Byron) left .", ["Ada Byron"]),
        ("(nsubj The (compound Texas) border) closed .", ["Texas", "The Texas border"]),
        ("(nsubj Two/CD (prep of (pobj them))) left .", ["Two of them", "them"]),
        ("(nsubj The pump [ (appos P2) ]) stopped .", ["The pump [P2]", "P2"]),
        ("(nsubj The word “ (appos pump) ”) stood .", ["The word “pump”", "pump"]),
        ("(intj Well/UH) , the pump/NN (advcl (mark if) (nsubj you) like) .", ["the pump", "you"]),
    ],
)
def test_mentions_and_their_spans(sentence, expected):
    assert get_mention_texts(build_table(sentence)) == expected


def test_kinds():
    discourse = build_table(
        "(nsubj Mary (cc and) (conj I/PRP)) gave (dative them) (dobj this/DT) "
        "(prep for (pobj the poor/JJ)) (prep in (pobj town)) ."
    )
    assert dict(zip(get_mention_texts(discourse), discourse.mentions.kind, strict=True)) == {
        "Mary": Kind.NAME,
        "I": Kind.PARTICIPANT,
        "Mary and I": Kind.COORDINATION,
        "them": Kind.PRONOUN,
        "this": Kind.DEMONSTRATIVE,
        "the poor": Kind.OTHER,
        "town": Kind.NOUN,
    }
    assert get_mention_texts(discourse, discourse.pronouns) == ["them"]


def test_her_is_possessive_by_its_place():
    discourse = build_table("(nsubj (poss Her) aunt) told (dobj her) (prep about (pobj herself)) .")
    assert get_mention_texts(discourse, discourse.mentions.is_possessive) == ["Her"]
    assert get_mention_texts(discourse, discourse.mentions.is_reflexive) == ["herself"]
    assert set(discourse.mentions.person[discourse.pronouns]) == {Person.SHE}


def test_words_that_only_look_like_pronouns():
    discourse = build_table("(nsubj IT) closed (dobj the mine/NN) (prep in (pobj the US/NNP)) .")
    assert discourse.mentions.is_nominal.all()


def test_a_pronoun_in_a_sentence_of_capitals():
    discourse = build_table("DROP/VB (dobj IT) (advmod NOW) !")
    assert get_mention_texts(discourse, discourse.pronouns) == ["IT"]


@pytest.mark.parametrize(
    ("sentence", "function"),
    [
        ("(nsubj Mary) ran .", Function.SUBJECT),
        ("(nsubjpass Mary) (auxpass was) seen/VBN .", Function.SUBJECT),
        ("(nsubj Peter (cc and) (conj Mary)) ran .", Function.SUBJECT),
        ("(nsubj Peter) saw (dobj Mary) .", Function.OBJECT),
        ("(nsubj Peter) gave (dative Mary) (dobj a key) .", Function.INDIRECT),
        ("(nsubj Peter) gave (dobj a key) (dative to (pobj Mary)) .", Function.INDIRECT),
        ("(nsubj Peter) ran (prep with (pobj Mary)) .", Function.OBLIQUE),
        ("(nsubj The nurse) was (attr Mary) .", Function.PREDICATE),
        ("(nsubj The nurse , (appos Mary) ,) ran .", Function.APPOSITION),
        ("(nsubj The (compound Mary) story) ended .", Function.MODIFIER),
        ("Mary/NNP !", Function.OTHER),
    ],
)
def test_functions(sentence, function):
    discourse = build_table(sentence)
    assert discourse.mentions.function[find_mention(discourse, "Mary")] == function


def test_governor_preposition_and_clause():
    discourse = build_table(
        "(nsubj Peter) said (ccomp (nsubj Mary) sat (prep on (pobj the box))) ."
    )
    mentions, doc, box = discourse.mentions, discourse.docs[0], find_mention(discourse, "the box")
    assert [doc[row].text for row in mentions.governor] == ["said", "sat", "sat"]
    assert [doc[row].text for row in mentions.clause] == ["said", "sat", "sat"]
    assert doc[mentions.preposition[box]].text == "on"
    assert get_mention_texts(discourse, mentions.preposition >= 0) == ["the box"]


def test_a_relative_clause_embeds_and_an_apposition_does_not():
    discourse = build_table(
        "(nsubj Mary , (appos the nurse) ,) fed (dobj a dog (relcl (nsubj I) own)) ."
    )
    containers = [get_mention_text(discourse, row) for row in discourse.mentions.container]
    assert containers == [None, None, None, "a dog I own"]


def test_adjuncts_and_existentials():
    discourse = build_table(
        "(expl There) was (attr a key) (prep on (pobj the desk)) "
        "(advcl (mark when) (nsubj Mary) came) ."
    )
    assert get_mention_texts(discourse, discourse.mentions.is_adjunct) == ["the desk", "Mary"]
    assert get_mention_texts(discourse, discourse.mentions.is_existential) == ["a key"]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [(0, 1, "Mary"), (0, 3, "Mary and Peter"), (5, 6, "the box"), (3, 4, None)],
)
def test_locate_finds_the_mention_of_a_span(start, end, expected):
    discourse = build_table("(nsubj Mary (cc and) (conj Peter)) saw (dobj the box) .")
    assert (
        get_mention_text(discourse, discourse.locate(0, discourse.docs[0][start:end])) == expected
    )

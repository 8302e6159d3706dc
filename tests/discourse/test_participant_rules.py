import pytest
from parses import build_table, get_mention_text, get_mention_texts

from spacy_arhybrid.discourse import Kind
from spacy_arhybrid.discourse.participants.candidates import get_vocatives
from spacy_arhybrid.discourse.participants.generic import mark_generic_you
from spacy_arhybrid.discourse.participants.quotations import list_quotation_candidates


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("(nsubj Tom) , (aux did) (nsubj you) call/VB (dobj Eva) ?", ["Tom"]),
        ("(aux Did) (nsubj you) call/VB (dobj Eva) , (npadvmod Tom) ?", ["Tom"]),
        ("(aux Did) (nsubj you) call/VB , (npadvmod Tom) ?", ["Tom"]),
        ("(intj Thanks/UH) , doctor/NN .", ["doctor"]),
        ("(nsubj Tom , (appos (poss my) brother) ,) left .", []),
        ("(nsubj I) met (dobj (poss my) brother , (appos Tom)) .", []),
        ("(nsubj Anna , (conj Tom , (cc and) (conj Eva))) left .", []),
        ("(intj Oh/UH) , God/NNP !", []),
    ],
)
def test_vocatives(sentence, expected):
    discourse = build_table(sentence)
    assert get_mention_texts(discourse, get_vocatives(discourse)) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("(nsubj You) (neg never) know/VBP .", True),
        ("(nsubj You) (advmod usually) pay/VBP (dobj tax) .", True),
        ("(prep In (pobj Sweden)) (nsubj you) pay/VBP (dobj tax) .", True),
        ("(advcl (advmod When) (nsubj you) age/VBP) , (nsubj you) shrink/VBP .", True),
        ("(nsubj It) broke , (parataxis (nsubj you) know/VBP) .", True),
        ("(aux Do/VBP) (nsubj you) (advmod usually) pay/VB ?", False),
        ("(prep In (pobj Sweden)) (nsubj you) paid (dobj tax) .", False),
        ("Call/VB (advcl (advmod when) (nsubj you) land/VBP) .", False),
        ("(nsubj You) know/VBP (dobj Tom) .", False),
    ],
)
def test_generic_you(sentence, expected):
    assert mark_generic_you(build_table(sentence)).any() == expected


def list_candidates(*sentences):
    """Return the candidates of the last quoted participant."""
    discourse = build_table(*sentences)
    mentions = discourse.mentions
    anaphors = (mentions.kind == Kind.PARTICIPANT) & (
        discourse.tokens.quotation[mentions.head] >= 0
    )
    last = anaphors.nonzero()[0][-1]
    candidates = list_quotation_candidates(discourse, anaphors)
    return [get_mention_text(discourse, c.antecedent) for c in candidates if c.anaphor == last]


ANNA_SAID = "“ (ccomp (nsubj It) broke) , ” (nsubj Anna) said ."
TOM_SAID = "“ (ccomp (nsubj It) works) , ” (nsubj Tom) said ."
I_KNOW = "“ (nsubj I) know/VBP . ”"


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["“ (ccomp (nsubj I) know/VBP) , ” (nsubj Anna) drawled ."], ["Anna"]),
        (["(nsubj Anna) said , “ (ccomp (nsubj I) know/VBP) . ”", TOM_SAID], ["Anna"]),
        ([ANNA_SAID, I_KNOW], ["Anna"]),
        (["(nsubj Anna) frowned .", I_KNOW], ["Anna"]),
        ([f"{ANNA_SAID} ¶", f"{TOM_SAID} ¶", I_KNOW], ["Anna"]),
        ([I_KNOW], []),
        (["“ (ccomp (nsubj You) lied) , ” (nsubj Anna) told (dobj Tom) ."], ["Tom"]),
        (["“ (ccomp (nsubj You) lied , (npadvmod Eva)) , ” (nsubj Anna) said ."], ["Eva"]),
        ([f"{TOM_SAID} ¶", "“ (ccomp (nsubj You) lied) , ” (nsubj Anna) said ."], ["Tom"]),
        ([f"{ANNA_SAID} ¶", "“ (ccomp (nsubj You) lied) , ” (nsubj Anna) said ."], []),
    ],
)
def test_candidates_in_quotations(sentences, expected):
    assert list_candidates(*sentences) == expected

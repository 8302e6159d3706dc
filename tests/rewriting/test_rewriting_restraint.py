"""Pronouns that stay whatever their link says, each kind beside its like that is replaced."""

import pytest

IDIOMS = [
    "Just take {it} slow.",
    "Face {it}, nobody came.",
    "I've had {it} with this place.",
    "Darn {it}!",
    "We won't make {it} on time.",
    "{It}’s such a pity.",
    "{It} was a real shame that nobody came.",
    "{It} will take us two hours.",
    "Do whatever {it} takes.",
    "Let's call {it} a day.",
    "{It} doesn't matter.",
    "That's {it}.",
    "Believe {it} or not, we won.",
    "When {it} comes to money, ask me.",
    "We are very sorry about {it}.",
    "Nobody was aware of {it}.",
    "They blamed me for {it}.",
]
LEFT_ALONE = [
    *(f"[The van] is old. {idiom}" for idiom in IDIOMS),
    "[The porter] served {her} tea.",
    "[The clerk] sent {her} flowers.",
    "[Nina] rang, and Omar lent {her} money for the rent.",
    "[Nina] scored, so we made {her} captain.",
    "[Nina] drove {her} home.",
    "[Nina] shut the door behind {her}.",
    "[Omar] wants to help {him}.",
    "[Omar] is proud of {him}.",
    "[The board] expects {it} to grow.",
    "Wham[!] sold {its} songs.",
    "# Setup\n\n[Download] the archive. {It} is small.",
    "[\ufeffEvery child] has {their} own peg.",
]
REPLACED = [
    ("[The van] is old. Take {it} to the garage.", "Take the van to the garage."),
    ("[The van] is old. {It} takes diesel.", "The van takes diesel."),
    ("[The van] is old. {It} is a wreck.", "The van is a wreck."),
    ("[The van] is old. We paid for {it}.", "We paid for the van."),
    ("[Nina] brought {her} umbrella.", "brought Nina's umbrella."),
    ("[Nina] told Omar to call {her}.", "to call Nina."),
    ("I wrote [the jokes] on cards to keep {them} handy.", "to keep the jokes handy."),
    ("I ask [all my patients] to bring {their} notes.", "to bring my patients' notes."),
    ("[The board] says {it} will grow.", "says the board will grow."),
    ("[Omar] is ill. {He} has to see {him}.", "Omar has to see him."),
    ("[\ufeffOmar] sold {his} boat.", "sold Omar's boat."),
    ("[\ufeffA dog] barked, and we fed {it}.", "we fed the dog."),
]


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_pronoun_stays(rewrite_marked_text, parse_marks, marked):
    assert rewrite_marked_text(marked) == parse_marks(marked)[0]


@pytest.mark.parametrize(("marked", "ending"), REPLACED)
def test_its_like_is_replaced(rewrite_marked_text, marked, ending):
    assert rewrite_marked_text(marked)[-len(ending) :] == ending


@pytest.mark.parametrize(
    ("text", "expected_ending"),
    [
        ("[Ann Lee]: /a\n\nAnn Lee came.\n\n> She sat.", "> \\[Ann Lee] sat."),
        ("Open the **archive** now. It is small.", " The archive is small."),
        ("[Ann Lee](https://example.org/a) came. She sat.", " Ann Lee sat."),
        ('<p><b>Ann Lee</b> came.</p><p id="a">She sat.</p>', '<p id="a">Ann Lee sat.</p>'),
        ("<p>Ann Lee came.</p><blockquote>She sat.</blockquote>", ">[Ann Lee] sat.</blockquote>"),
    ],
)
def test_a_replacement_has_no_markup(fast_nlp, text, expected_ending):
    assert fast_nlp(text)._.resolved_text[-len(expected_ending) :] == expected_ending

"""English rules on plain text: heads, pronouns, possessive endings and spacing.

Scores and corpus readers use these, since their results must not depend on a parser.
"""

import re

from ...annotation import Offsets
from ...pronouns import THIRD_PERSON_FORMS

_FORMS = "|".join(f"{form}|{form.capitalize()}" for form in sorted(THIRD_PERSON_FORMS))
# In "him or her" and "s/he", the mention is the whole phrase.
PRONOUN_PATTERN = re.compile(rf"\b(?<!/)(?<!/ )(?<! or )(?:{_FORMS})\b(?! ?/| or )")
POSSESSIVE_PATTERN = re.compile(r"\s?['’]s?")

_ATTACHES_LEFT = re.compile(r"[.,;:!?%)\]”]+|['’](?:s|m|d|re|ve|ll)|n['’]t")
_ATTACHES_RIGHT = frozenset("([“")
_WORD = re.compile(r"\w+(?:[-&./]\w+|['’](?![sS]\b)\w+)*|--|[,(:;–—]")
_POSSESSIVE_ENDING = re.compile(r"\s?['’][sS]$")
_PARTICIPLE = re.compile(r",?\s+(?:[a-z]{2,}(?:ing|ed)|[a-z]+wn)\s")
_CONJUNCTIONS = frozenset(("and", "or", "nor"))
# These start a postmodifier: a prepositional phrase, a clause, an apposition, an adverb.
_POSTMODIFIER_STARTS = frozenset(
    """( : ; – — -- about across after against among around as at before behind between by called
    for from in including inside into known like named near of on over such that through to towards
    under upon when where which who whom whose with within without i you we he she they
    himself herself itself themselves here there alone below""".split()
)
_DETERMINERS = frozenset(("a", "an", "the", "this", "that", "these", "those", "such"))


def needs_space(previous_word: str, word: str) -> bool:
    return previous_word not in _ATTACHES_RIGHT and not _ATTACHES_LEFT.fullmatch(word)


def is_pronoun(text: str, phrase: Offsets) -> bool:
    """Return whether `phrase` is a third-person pronoun."""
    return text[phrase[0] : phrase[1]].lower() in THIRD_PERSON_FORMS


def find_head(text: str, phrase: Offsets) -> Offsets:
    """Return the last word before any postmodifier; in a coordination, first to last head."""
    start, end = phrase
    if text[start:end].isalpha():
        return phrase
    if ending := _POSSESSIVE_ENDING.search(text, start + 1, end):
        end = ending.start()
    head = first_head = None
    may_end = False
    for word in _WORD.finditer(text, start, end):
        form = word[0].lower()
        if may_end and form in _POSTMODIFIER_STARTS:
            break
        if may_end and (form == "," or form in _CONJUNCTIONS):
            if form == "," and not _is_list(text, word.end(), end):
                break
            first_head = first_head or head
            may_end = False
        elif form[0].isalnum():
            head, may_end = word.span(), form not in _DETERMINERS
    return phrase if head is None else ((first_head or head)[0], head[1])


def adds_participle(text: str, shorter: Offsets, longer: Offsets) -> bool:
    """Return whether the phrases differ as "the man" and "the man standing there" do.

    Words alone cannot find the head of the second, as "the tall building there" looks the same.
    """
    return shorter[0] == longer[0] and bool(_PARTICIPLE.match(text, shorter[1], longer[1]))


def _is_list(text: str, start: int, end: int) -> bool:
    """Return whether a conjunction precedes any modifier, so that a comma separates conjuncts."""
    for word in _WORD.finditer(text, start, end):
        form = word[0].lower()
        if form in _CONJUNCTIONS or form in _POSTMODIFIER_STARTS:
            return form in _CONJUNCTIONS
    return False

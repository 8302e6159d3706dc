"""The verbs that change with a pronoun: contractions, and agreement after singular they."""

import re
from itertools import pairwise, takewhile

from spacy.tokens import Token

from .phrases import can_be_verb
from .predicates import (
    count_objects,
    find_finite_verbs,
    has_agent,
    is_conjunct,
    is_perfect_auxiliary,
)

_CONTRACTION = re.compile(r"['’]?(s|d|m|ll|re|ve)", re.IGNORECASE)
_EXPANSIONS = {"m": "am", "ll": "will", "re": "are", "ve": "have"}
_SINGULAR = {"are": "is", "were": "was", "have": "has"}
_UNINFLECTED = frozenset("be ai is was has does did had got used will would".split())
# Verbs whose past is their plain form, so that "they put" has no known tense.
_PLAIN_PASTS = frozenset(
    """bet bid broadcast burst cast cost cut fit hit hurt let put quit read rid set shed shut slit
    split spread thrust upset""".split()
)
# Verbs whose participle is their plain form, so that "he'd put" can be "had put" or "would put".
_PLAIN_PARTICIPLES = _PLAIN_PASTS | {"become", "come", "overcome", "run"}
_NEVER_PASSIVE = frozenset(
    "been had got gotten become come arrived happened died fallen risen slept lived stayed existed "
    "appeared disappeared vanished occurred remained seemed emerged rained snowed waited".split()
)
# "She's called Ann" is passive, though it looks as if it had an object.
_NAMING = frozenset("called named considered nicknamed titled entitled dubbed termed".split())
_STATES = frozenset(
    """supposed meant bound allowed born married engaged divorced retired worried tired bored scared
    interested excited convinced surprised pleased annoyed concerned confused known based""".split()
)
_TWO_OBJECTS = frozenset("given told asked shown offered paid awarded granted charged".split())
# Without an object these are perfects: the first after any subject, the second after a person.
_CHANGES = frozenset("stopped started changed moved grown improved increased failed worked".split())
_ACTS = frozenset(
    "left won decided learned learnt tried agreed returned played spoken eaten promised".split()
)
_AMBIGUOUS_PARTICIPLES = frozenset("finished lost turned passed done".split())
_PERFECT_ADVERBS = frozenset({"since", "never", "ever", "recently", "lately"})
_WINDOW_TOKENS = 30
_INTERVENING = frozenset({"RB", "RBR", "_SP", "UH", ","})


def get_contraction(pronoun: Token) -> Token | None:
    if pronoun.whitespace_ or pronoun.i + 1 == len(pronoun.doc):
        return None
    word = pronoun.nbor()
    return word if _CONTRACTION.fullmatch(word.text) else None


def inflect_verbs(pronoun: Token, plural: bool | None) -> dict[Token, str] | None:
    """Return the new text of each verb once a noun replaces `pronoun`, or None if uncertain.

    `plural` is the noun's number, and None where it is unknown.
    """
    new: dict[Token, str] = {}
    contraction = get_contraction(pronoun)
    if contraction is not None:
        verb = _expand_contraction(contraction)
        if verb is None:
            return None
        new[contraction] = verb
    if pronoun.lower_ == "they" and not plural and not is_conjunct(pronoun):
        verbs = find_finite_verbs(pronoun)
        if verbs is None:
            return None
        for token in {*verbs, *new}:
            verb = new.get(token, token.lower_)
            singular = _inflect_singular(verb, token)
            if singular is None or (singular != verb and plural is None):
                return None
            if singular != verb:
                new[token] = singular
        if new.keys() & verbs and _has_mistagged_verb(verbs):
            return None
    changes = {}
    for token, verb in new.items():
        if token.is_upper:
            verb = verb.upper()
        elif token.is_title:
            verb = verb.capitalize()
        if token == contraction and verb.isalpha():
            verb = " " + verb
        if verb != token.text:
            changes[token] = verb
    return changes


def _has_mistagged_verb(verbs: list[Token]) -> bool:
    """Return whether a noun after "and" may be another verb: "they teach maths and study law"."""
    first = verbs[0]
    if first.lower_ == "do":
        return False
    rest = takewhile(
        lambda t: not t.is_sent_start, first.doc[first.i + 1 : first.i + _WINDOW_TOKENS]
    )
    words = [t for t in rest if t.tag_ not in _INTERVENING]
    return any(
        conjunction.tag_ == "CC" and word.tag_ == "NN" and can_be_verb(word)
        for conjunction, word in pairwise(words)
    )


def _inflect_singular(verb: str, token: Token) -> str | None:
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if token.tag_ not in ("VB", "VBP") or verb in _UNINFLECTED:
        return verb
    if not verb.isalpha() or verb in _PLAIN_PASTS or verb in ("wan", "gon", "wanna", "dunno"):
        return None
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", verb) else "s")


def _expand_contraction(contraction: Token) -> str | None:
    letters = contraction.lower_.lstrip("'’")
    if letters in _EXPANSIONS:
        return _EXPANSIONS[letters]
    following = contraction.doc[contraction.i + 1 : contraction.i + 7]
    verb = next((t for t in following if t.tag_ not in _INTERVENING or t.lower_ == "better"), None)
    if letters == "d":
        return None if verb is None else _choose_had_or_would(verb)
    # A noun can keep "'s", which is then as true as it was.
    return _choose_is_or_has(contraction, verb) or (
        contraction.text if len(contraction) > 1 else None
    )


def _choose_had_or_would(verb: Token) -> str | None:
    if verb.lower_ in _PLAIN_PARTICIPLES:
        return None
    if verb.tag_ in ("VBN", "VBD") or verb.lower_ in ("better", "best"):
        return "had"
    if verb.tag_ in ("VB", "VBP") or verb.lower_ in ("like", "'ve", "’ve"):
        return "would"
    return None


def _choose_is_or_has(contraction: Token, verb: Token | None) -> str | None:
    if contraction.tag_ == "POS":
        return None  # Probably "it's" for "its".
    if verb is None:
        return "is"
    word = verb.lower_
    if word in _NEVER_PASSIVE:
        return "has"
    if verb.tag_ not in ("VBN", "VBD", "VB", "VBP") or has_agent(verb):
        return "is"
    adverbs = {t.lower_ for t in verb.doc[contraction.i + 1 : verb.i]}
    if word in _NAMING:
        return "is" if verb.i + 1 < len(verb.doc) and verb.nbor().tag_ != "PRP" else None
    objects = count_objects(verb)
    if objects:
        # "She's given a book" may be either, and "she's given him a book" is not.
        return None if word in _TWO_OBJECTS and objects == 1 else "has"
    person = contraction.nbor(-1).lower_ != "it"
    if word == "gone":
        return "is" if verb.doc[verb.i + 1 : verb.i + 2].text in ".,;!?" else "has"
    if word in _CHANGES or (person and word in _ACTS):
        return "has"
    if adverbs & _PERFECT_ADVERBS:
        return "has" if is_perfect_auxiliary(contraction) else None
    if word in _STATES:
        return "is"
    # People do most things that they could undergo, so "he's written" is left as it is.
    is_unclear = person or word in _AMBIGUOUS_PARTICIPLES or is_perfect_auxiliary(contraction)
    return None if is_unclear else "is"

"""Whether a noun can replace a pronoun, and in which case and number."""

import re

from spacy.tokens import Token

from ...pronouns import POSSESSIVE_FORMS, THIRD_PERSON_FORMS
from ...structure.prose import Prose, is_mid_sentence
from ..pleonastic import match_pleonastic_it
from .determiners import COUNTING, QUANTITIES
from .her import NEVER_POSSESSED, is_possessive_her
from .phrases import find_quantifier, is_floating
from .predicates import find_predicate_noun, is_modified
from .verbs import get_contraction

_FUNCTION_WORD = f"(?:{'|'.join(sorted(NEVER_POSSESSED))})"
_PRONOUN = f"(?:{'|'.join(sorted(THIRD_PERSON_FORMS))})"
_AUXILIARY = (
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|might|ca|wo|ai)"
)
# What comes before a pronoun and what comes after it, where no noun can stand between them.
_FIXED = [
    (re.compile(f"(?:{before})$", re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in [
        # know-it-all, he/she, it.next()
        (r"\w[-/_@=]", ""),
        ("", r"[-/_@=(]\w|\.(?-i:[a-z_])"),
        # the word "it"
        ("[\"“‘'(]", r"[\"”’')](?!\w)"),
        # he or she
        (rf"\b{_PRONOUN}\s+or\s+", ""),
        ("", rf"\s+or\s+{_PRONOUN}\b"),
        # ..., did he? ... didn't he?
        (rf"[,;—–-]\s*{_AUXILIARY}(?:n['’]?t)?\s+", r"(?:\s+not)?\s*[?.!,\"”]"),
        (rf"\w\s+{_AUXILIARY}n['’]?t\s+", r"\s*(?:[?.!]|$)"),
        # on her own, a room of her own, did his best, Her Majesty
        (r"\b(?:on|of)\s+", rf"\s+own\b(?!\s+(?!{_FUNCTION_WORD}\b)\w)"),
        (r"\b(?:do|does|did|doing|done|try|tries|tried|trying|at)\s+", r"\s+(?:best|utmost)\b"),
        ("", r"\s+(?:majest|highness|excellency|holiness|lordship|ladyship|eminence)"),
        # the two of them
        (r"\bthe\s+(?:two|three|four|five|six|both|pair|lot)\s+of\s+", r"(?<=them)"),
    ]
]
_ATTACHED_WORD = re.compile(r"['’]?\w")
_JOINED_WORD = re.compile(r"[-/_@=.'’]?\w")
# Searched for in the surroundings of "I" or "you": formulas that say nothing about a person.
_FORMULA = re.compile(r"(?i)\bthank\s+\0|\0\s+(?:know|mean|see),")
_FLOATING = re.compile(r"(?i)\s+(?:all|both|each|two|three)\b")
# Searched for in the pronoun's surroundings, where \0 stands for the pronoun.
_SEVERAL = re.compile(
    r"""(?ix)
      \b(?:between|among|amongst)\s+\0
    | \0 (?:\s*['’]?\w+){0,2}? \s+(?:all|both|each)\b
    | \0 [^.,;:!?]* \b(?:each\s+other|one\s+another|together|themselves)\b"""
)
_WINDOW_LENGTH = 40


def _get_context(prose: Prose, pronoun: Token) -> str:
    start, end = pronoun.idx, pronoun.idx + len(pronoun)
    before = prose.text[max(start - _WINDOW_LENGTH, 0) : start]
    return f"{before}\0{prose.text[end : end + _WINDOW_LENGTH]}"


def admits_noun(prose: Prose, pronoun: Token) -> bool:
    """Return whether a noun phrase can replace `pronoun` without breaking syntax or an idiom."""
    text, word, start = prose.text, pronoun.text, pronoun.idx
    end = start + len(word)
    if word.istitle() and is_mid_sentence(pronoun):
        return False  # A title, such as "Let It Be".
    if word == "IT" and not prose.is_in_uppercase_text(pronoun):
        return False
    if _ATTACHED_WORD.match(text, end) and get_contraction(pronoun) is None:
        return False
    if word.lower() in ("it", "them") and _FLOATING.match(text, end):
        return False
    window_start = max(start - _WINDOW_LENGTH // 2, 0)
    for before, after in _FIXED:
        if after.match(text, end) and before.search(text, window_start, start):
            return False
    return not (is_modified(pronoun) or match_pleonastic_it(text, start, end))


def admits_label(prose: Prose, pronoun: Token) -> bool:
    """Return whether a name in brackets can follow "I" or "you"."""
    end = pronoun.idx + len(pronoun)
    if _JOINED_WORD.match(prose.text, end) and get_contraction(pronoun) is None:
        return False
    return not _FORMULA.search(_get_context(prose, pronoun))


def is_possessive(pronoun: Token, referent: Token) -> bool | None:
    """Return whether `pronoun` is a possessive, or None for an ambiguous "her"."""
    if pronoun.lower_ != "her":
        return pronoun.lower_ in POSSESSIVE_FORMS
    return is_possessive_her(pronoun, referent)


def is_partitive(pronoun: Token) -> bool:
    """Return whether `pronoun` is the complement of a partitive: "some of them"."""
    part = find_quantifier(pronoun)
    return part is not None and (
        part.lower_ in QUANTITIES | COUNTING or part.like_num or part.tag_ in ("DT", "JJS")
    )


def needs_plural(prose: Prose, pronoun: Token) -> bool:
    """Return whether the clause requires a plural `pronoun`: "they both agree"."""
    if pronoun.lower_ not in ("they", "them"):
        return False
    predicate = find_predicate_noun(pronoun)
    return (
        (predicate is not None and predicate.tag_ in ("NNS", "NNPS"))
        or is_partitive(pronoun)
        or _SEVERAL.search(_get_context(prose, pronoun)) is not None
    )


def is_bound(prose: Prose, pronoun: Token, referent: Token) -> bool:
    """Return whether a quantifier over `referent` binds `pronoun`.

    As in "the boys each took their coat" and "one of the boys lost their coat".
    """
    if not pronoun.lower_.startswith("the"):
        return False
    before = pronoun.doc[max(pronoun.i - 8, 0) : pronoun.i]
    binders = [
        t
        for t in before
        if t.lower_ == "each" and is_floating(t) and t.nbor().lower_ not in ("other", "of")
    ]
    if is_partitive(referent):
        binders.append(referent)
    return any(prose.is_same_sentence(binder, pronoun) for binder in binders)


def is_defined_as(pronoun: Token, words: str) -> bool:
    """Return whether `words` for `pronoun` would give a tautology: "Daniel is Daniel"."""
    predicate = find_predicate_noun(pronoun)
    if predicate is None or predicate.i < pronoun.i:
        return False
    known = {*words.lower().split(), "a", "an", "the"}
    if predicate.lower_ not in known:
        return False
    modifiers = pronoun.doc[max(predicate.left_edge.i, pronoun.i + 1) : predicate.i]
    adds = any(t.lower_ not in known and not t.tag_.startswith(("PRP$", "VB")) for t in modifiers)
    return predicate.is_title or not (adds or any(not t.is_punct for t in predicate.rights))

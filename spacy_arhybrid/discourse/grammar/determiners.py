"""The words that open a noun phrase, and what they become when it is mentioned again."""

from dataclasses import dataclass
from enum import Enum, auto

from spacy.tokens import Token

from ...pronouns import POSSESSIVE_DETERMINERS
from ...structure.prose import is_mid_sentence
from ..words import DEFINITE_DETERMINERS
from .phrases import is_peripheral, is_proper

# A pronoun that goes back to a phrase with one of these is a variable, and names nobody.
_BINDING = frozenset(
    "each every no any either neither most few half which what whose whatever".split()
)
_VAGUE = frozenset("some many several both various certain numerous such more".split())
# Nouns that only count the noun after them: "a lot of people" are "the people".
COUNTING = frozenset(
    "lot lots number numbers couple bunch plenty dozens hundreds thousands millions loads".split()
)
QUANTITIES = _BINDING | _VAGUE | frozenset("all none one much rest majority percent %".split())


class Scope(Enum):
    """Where a pronoun means the same as the definite form of a phrase."""

    ANYWHERE = auto()
    # "When the man came, a man spoke" would be about two men.
    LATER = auto()
    # "Many students lost their books" is about each of them; "They complained" is about all.
    LATER_SENTENCES = auto()


@dataclass
class ShortForm:
    """The words kept of one noun phrase."""

    head: Token
    # Between the determiner and any complement.
    words: list[Token]
    # "the", a demonstrative, or "" if the phrase needs none or has a possessive pronoun.
    determiner: str = ""
    possessor: Token | None = None
    complement: tuple[Token, ...] = ()
    scope: Scope = Scope.ANYWHERE

    @property
    def is_bare(self) -> bool:
        return not self.determiner and self.possessor is None


def make_definite(before: list[Token], head: Token) -> ShortForm | None:
    """Split `before`, the words before `head`, into a definite determiner and modifiers.

    None if the phrase is quantified, so that no definite phrase means the same.
    """
    form = ShortForm(head, [])
    hedged = False
    for i, token in enumerate(before):
        word = token.lower_
        if _opens_modifier(token, head):
            form.words = before[i:]
        elif word in POSSESSIVE_DETERMINERS:
            form.determiner, form.possessor = "", token
            form.words = [t for t in before[i + 1 :] if t.lower_ != "own"]
        elif word in DEFINITE_DETERMINERS:
            form.determiner, form.words = word, before[i + 1 :]
        elif word == "another":
            form.determiner, form.words, form.scope = "the other", before[i + 1 :], Scope.LATER
        elif word in ("a", "an", "one"):
            form.determiner, form.scope = "the", Scope.LATER
            continue
        elif word == "both" and is_proper(head) and head.tag_ != "NNPS":
            continue  # "both Alice and Victor"
        elif word in _VAGUE or (word == "few" and form.determiner):
            form.determiner, form.scope = "the", Scope.LATER_SENTENCES
            continue
        elif word in _BINDING or (word == "all" and hedged):
            return None
        elif word == "all":
            # "All my patients" are one group, and "all patients" each of them.
            is_definite = token.nbor().lower_ in POSSESSIVE_DETERMINERS
            form.scope = Scope.LATER if is_definite else Scope.LATER_SENTENCES
            continue
        elif word == "and" or is_peripheral(token, head):
            hedged = hedged or token.head.tag_ == "CD" or word in ("nearly", "almost", "not")
            continue
        elif token.tag_ == "CD" and not is_proper(head):
            form.determiner, form.scope = "the", Scope.LATER
            if hedged:
                continue  # "About 300 people" are not "the 300 people".
            form.words = before[i:]
        else:
            form.words = before[i:]
        break
    return form


def _opens_modifier(token: Token, head: Token) -> bool:
    """Return whether `token` only looks like a determiner: "no-fly zone", "My Fair Lady"."""
    if not token.whitespace_ and not token.nbor().is_space:
        return True
    if not token.is_title or (len(token) == 1 and head.is_upper):
        return False
    opens_name = is_proper(head) and token.ent_iob_ == "B" and token.tag_ != "DT"
    return opens_name or is_mid_sentence(token)

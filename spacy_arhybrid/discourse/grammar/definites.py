"""The definite descriptions that a name can replace, such as "the retailer"."""

from spacy.tokens import Span, Token

from ..labels import get_label
from .determiners import COUNTING, QUANTITIES, ShortForm
from .phrases import is_common_word, is_possessive_mark, parse_noun_phrase
from .predicates import find_predicate_noun, is_predicate
from .shortening import MAX_MODIFIERS

_MODIFIER_TAGS = ("NN", "JJ", "CD", "HYPH", "VBN", "VBG", "RB", "_SP")
# Verbs whose subject or object is a word, not its referent: 'Acme is called the Supplier'.
_NAMING_WORDS = frozenset("as called named dubbed termed nicknamed hereinafter hereafter".split())


def is_capitalized_description(name: Span) -> bool:
    """Return whether `name` is an article and a capitalized common noun: "the Tenant"."""
    word_count = len(name) - is_possessive_mark(name[-1])
    return (
        word_count == 2 and name[0].lower_ == "the" and name[1].is_title and is_common_word(name[1])
    )


def parse_description(mention: Span) -> ShortForm | None:
    """Return the words that a name would replace, or None if `mention` must be kept.

    A description is kept where it states a fact about a name ("Acme, the retailer"), or has a
    complement or possessor whose words would be lost.
    """
    article = mention[0]
    if article.lower_ != "the" or (phrase := parse_noun_phrase(mention)) is None:
        return None
    head = phrase.head
    if phrase.restricted or phrase.appositive is not None or not _is_plain_argument(head, article):
        return None
    words = list(mention.doc[article.i + 1 : phrase.end])
    if words and is_possessive_mark(words[-1]):
        words.pop()
    if (
        head not in words
        or not head.tag_.startswith(("NN", "JJ"))
        or head.lower_ in QUANTITIES | COUNTING
    ):
        return None
    if sum(bool(word.whitespace_) for word in words) > MAX_MODIFIERS:
        return None
    if not all(word.tag_.startswith(_MODIFIER_TAGS) for word in words):
        return None
    return ShortForm(head, words, determiner=article.lower_)


def _is_plain_argument(head: Token, article: Token) -> bool:
    """Return whether the phrase of `head` refers to its entity without identifying it."""
    if get_label(head) in ("appos", "compound") or is_predicate(head):
        return False
    if any(get_label(child) == "appos" for child in head.rights):
        return False
    if article.i and (article.nbor(-1).lower_ in _NAMING_WORDS or article.nbor(-1).text == "("):
        return False
    predicate = find_predicate_noun(head)
    return predicate is None or not predicate.is_title

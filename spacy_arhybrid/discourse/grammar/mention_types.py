"""Barbu's classes of pronouns, and Martschat & Strube's types of mentions."""

import re
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...annotation import Offsets, get_span
from ...pronouns import PERSONAL_FORMS, POSSESSIVE_DETERMINERS, REFLEXIVE_FORMS
from .heads import find_span_head, is_name_token, is_plural_noun, is_verb
from .surface import find_head

PRONOUN_CLASSES = ("it", "he/she", "they", "possessive", "reflexive")

_POSSESSIVES = frozenset(("his", "hers", "its", "their", "theirs"))
_CLASSES_BY_FORM = {"it": "it", "they": "they", "them": "they"}
_DEMONSTRATIVES = frozenset(("this", "that", "these", "those"))
_ARTICLES = frozenset(("the", "a", "an"))
_DETERMINERS = _DEMONSTRATIVES | _ARTICLES
_DEFINITE = (_DETERMINERS - {"a", "an"}) | _POSSESSIVES | POSSESSIVE_DETERMINERS
_WORD = re.compile(r"['’]s\b|(\w+)")


class Description(NamedTuple):
    """What the categories of a pair need to know about one of its mentions."""

    # "name", "noun", "pronoun", "demonstrative" or "verb".
    type: str
    head: str
    # In lower case, without determiners and possessive endings.
    words: tuple[str, ...] = ()
    # The initials of its capitalised words, and of all its words.
    initials: tuple[str, ...] = ()
    entity_type: str = ""
    # For a noun: "definite", "indefinite" or "bare plural".
    form: str = ""


def classify_pronoun(form: str, is_possessor: bool) -> str:
    """Return which of `PRONOUN_CLASSES` the lower-case third-person `form` is in."""
    if form in REFLEXIVE_FORMS:
        return "reflexive"
    if form in _POSSESSIVES or (form == "her" and is_possessor):
        return "possessive"
    return _CLASSES_BY_FORM.get(form, "he/she")


def describe_mention(
    doc: Doc, text: str, mention: Offsets, entity_type: str, is_parsed: bool
) -> Description:
    """Describe `mention`. `text` is `doc.text`, and `entity_type` overrides the Doc's entities."""
    phrase = text[mention[0] : mention[1]]
    lower = phrase.lower()
    if lower in _DEMONSTRATIVES:
        return Description("demonstrative", lower, entity_type=entity_type)
    if lower in PERSONAL_FORMS and phrase not in ("US", "IT"):
        return Description("pronoun", lower, entity_type=entity_type)
    head = find_span_head(get_span(doc, mention)) if is_parsed else None
    if head is None:
        head = get_span(doc, find_head(text, mention))[-1]
    all_words = [word for word in _WORD.findall(phrase) if word]
    words = [word for word in all_words if word.lower() not in _DETERMINERS] or all_words
    capitalized = [word for word in words if word[0].isupper()]
    mention_type = _classify_head(head, len(all_words))
    return Description(
        type=mention_type,
        head=head.lower_,
        words=tuple(map(str.lower, words)),
        initials=tuple(
            "".join(word[0] for word in word_list).lower()
            for word_list in (capitalized, words)
            if len(word_list) > 1
        ),
        entity_type=entity_type or head.ent_type_,
        form=_classify_definiteness(head, phrase, all_words) if mention_type == "noun" else "",
    )


def _classify_head(head: Token, word_count: int) -> str:
    # A tagger often mistags a single noun as a verb, and rarely a phrase's head.
    if word_count > 1 and is_verb(head) and not _follows_determiner(head):
        return "verb"
    return "name" if is_name_token(head) or head.ent_type_ else "noun"


def _follows_determiner(token: Token) -> bool:
    """Return whether an article or a possessive precedes `token`, so that it is a noun."""
    if token.i == 0:
        return False
    previous = token.nbor(-1)
    return previous.tag_ in ("POS", "PRP$") or previous.lower_ in _ARTICLES


def _classify_definiteness(head: Token, phrase: str, words: list[str]) -> str:
    first = words[0].lower() if words else ""
    if first in _DEFINITE or "'s " in phrase or "’s " in phrase:
        return "definite"
    return "bare plural" if is_plural_noun(head) and first not in _DETERMINERS else "indefinite"

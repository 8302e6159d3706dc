"""Reduces a mention to the few words that can replace a pronoun."""

import re

from spacy.tokens import Span, Token

from ...pronouns import PERSONAL_FORMS
from ..words import HONORIFICS
from .determiners import COUNTING, QUANTITIES, Scope, ShortForm, make_definite
from .phrases import (
    NounPhrase,
    is_clause,
    is_common_word,
    is_in_name,
    is_possessive_mark,
    is_pronoun,
    is_proper,
    parse_noun_phrase,
    split_conjuncts,
)

MAX_MODIFIERS = 5
MAX_COMPLEMENT = 4

# Nouns that say nothing without their complement.
LIGHT_NOUNS = frozenset("kind kinds sort sorts type types part parts bit amount variety".split())
_NO_NOUNS = frozenset(
    """someone somebody something anyone anybody anything everyone everybody everything nobody
    nothing former latter same other another 'em em thee thou ye""".split()
)
_CLOSED_TAGS = frozenset("DT PDT PRP PRP$ WP WP$ WDT WRB CD EX IN CC TO MD UH POS RB _SP".split())
_PARTICLES = frozenset("de del della da di du la le van von der den bin ibn al -".split())
_MARKS = re.compile(r"""["“”‘’'«»`*_#<>•]+""")


def shorten_mention(mention: Span, pronoun: str) -> list[ShortForm]:
    """Return the short form of each conjunct of `mention`, or [] if one has none.

    `pronoun` is the subject form that refers to it: "he", "she", "it" or "they".
    """
    person = pronoun in ("he", "she")
    members = split_conjuncts(mention, plural=pronoun == "they")
    if len(members) > 1 and _is_one_name(mention):
        members = [mention]
    elif len(members) > 1:
        last_start = members[-1].start
        if not any(
            t.lower_ in ("and", "&") for t in mention.doc[max(last_start - 2, 0) : last_start + 2]
        ):
            return []
    forms = [_shorten_phrase(member, person or len(members) > 1) for member in members]
    kept = [form for form in forms if form]
    if len(kept) < len(forms) or not kept:
        return []
    # What narrows the last conjunct narrows a bare first one: "families and firms who lost all".
    if kept[0].is_bare and kept[0].head.tag_ == "NNS" and kept[-1].determiner == "the":
        kept[0].determiner = "the"
    return kept


def _is_one_name(mention: Span) -> bool:
    root = mention.root
    return root.ent_type_ not in ("", "PERSON") and all(
        t.ent_iob_ == "I" for t in mention.doc[root.i + 1 : mention.end]
    )


def _shorten_phrase(mention: Span, person: bool) -> ShortForm | None:
    phrase = parse_noun_phrase(mention)
    if phrase is None:
        return None
    if is_pronoun(phrase.head):
        return ShortForm(phrase.head, [phrase.head])
    if phrase.head.lower_ in COUNTING and phrase.complement is not None:
        return _shorten_counted_noun(phrase.complement)
    if not _is_noun(phrase.head) or (len(mention) > 1 and is_clause(phrase.head)):
        return None
    if _is_command(phrase.head):
        return None
    if person:
        phrase = _find_appositive_name(phrase) or phrase
    head, doc = phrase.head, mention.doc
    form = make_definite(_remove_parentheticals(doc[_find_phrase_start(phrase) : head.i]), head)
    if form is None:
        return None
    if is_proper(head) and (head.ent_type or (person and not is_common_word(head))):
        _drop_description(form, person)
    _drop_long_modifiers(form)
    form.complement = _get_short_complement(phrase, person)
    if head.lower_ in LIGHT_NOUNS and phrase.complement is not None and not form.complement:
        return None
    # "Students who cheat" are "the students", and not students at large.
    is_restricted = phrase.restricted and not is_in_name(head)
    is_restricted = is_restricted and (head.tag_ == "NNS" or is_common_word(head))
    if is_restricted and form.is_bare and not any(map(is_possessive_mark, form.words)):
        form.determiner = "the"
    form.words += [t for t in doc[head.i : phrase.end] if not t.is_space]
    return form


def _is_noun(head: Token) -> bool:
    """Return whether `head` can be repeated. Most tags pass, as taggers mistag new words."""
    word = head.lower_
    # An invisible character makes a tagger take even a pronoun for a name.
    is_mistagged = len(word) < len(head) and word in _NO_NOUNS | PERSONAL_FORMS
    if is_mistagged or not any(map(str.isalpha, word)):
        return False
    return is_proper(head) or not (
        word in _NO_NOUNS
        or (word in QUANTITIES and not (word == "one" and head.n_lefts > 1))
        or head.tag_ in _CLOSED_TAGS
    )


def _is_command(head: Token) -> bool:
    """Return whether `head` is a mistagged imperative with an object: "Download the file"."""
    doc = head.doc
    opens = head.is_sent_start or not doc[head.i - 1].is_alpha
    if not (opens and head.whitespace_) or head.ent_type_ == "PERSON":
        return False
    return doc[head.i + 1 : head.i + 2].text in ("the", "a", "an", "your", "this", "these")


def _find_phrase_start(phrase: NounPhrase) -> int:
    """Return the token index at which `phrase` starts, without a heading above it."""
    for token in reversed(phrase.head.doc[phrase.start : phrase.head.i]):
        if token.is_space and token.text.count("\n") > 1:
            return int(token.i) + 1
    return phrase.start


def _shorten_counted_noun(complement: Span) -> ShortForm | None:
    """Return the short form of "a lot of people", from its `complement` "of people"."""
    counted = complement[1:]
    # "A lot of the people" are not "the people".
    if complement[0].lower_ != "of" or not counted or counted[0].tag_ in ("DT", "PRP", "PRP$"):
        return None
    form = None if counted.root.lower_ in COUNTING else _shorten_phrase(counted, person=False)
    if form is not None:
        form.determiner, form.scope = "the", Scope.LATER_SENTENCES
    return form


def _find_appositive_name(phrase: NounPhrase) -> NounPhrase | None:
    """Return the name in "my friend Sam" or "the butler, Thomas Burke"."""
    head, name = phrase.head, phrase.appositive
    if name is None or is_proper(head) or not is_proper(name):
        return None
    if name.ent_type_ != "PERSON" and any(t.is_punct for t in head.doc[head.i : name.i]):
        return None
    return parse_noun_phrase(head.doc[name.left_edge.i : name.right_edge.i + 1])


def _remove_parentheticals(words: Span) -> list[Token]:
    """Return `words` without bracketed text, line breaks, quotation marks and Markdown."""
    kept: list[Token] = []
    depth, quoted = 0, False
    for word in words:
        if word.is_bracket:
            depth = depth + 1 if word.is_left_punct else max(depth - 1, 0)
        elif depth or word.is_space:
            continue
        elif _MARKS.fullmatch(word.text):
            # After a plural, a mark that closes no quotation is a possessive, whatever its tag.
            after_plural = kept and kept[-1].lower_.endswith("s") and not kept[-1].whitespace_
            if after_plural and word.text in "'’" and not quoted:
                kept.append(word)
            else:
                quoted = word.text in "'‘"
        elif kept or not word.is_punct:
            kept.append(word)
    return kept


def _drop_long_modifiers(form: ShortForm) -> None:
    """Reduce a list, or more than `MAX_MODIFIERS` modifiers, to the nouns of a compound."""
    words = form.words
    if sum(bool(t.whitespace_) for t in words) <= MAX_MODIFIERS and not any(
        t.text in ",;:—–" or t.tag_ == "UH" or (is_pronoun(t) and t.is_lower) for t in words
    ):
        return
    start = len(words)
    while start > max(len(words) - 2, 0) and _is_plain_noun(words[start - 1]):
        start -= 1
    form.words = words[start:]
    if form.is_bare and not is_proper(form.head):
        form.determiner = "the"


def _is_plain_noun(word: Token) -> bool:
    return word.tag_ in ("NN", "NNP") and (word.i == 0 or word.nbor(-1).text != "-")


def _drop_description(form: ShortForm, person: bool) -> None:
    """Leave the name of "the actor Tom Hanks", "software giant Norvatek" or "poor Mary"."""
    words, head = form.words, form.head
    start = len(words)
    while start and _is_name_word(words[start - 1]):
        start -= 1
    if person and head.ent_type_ == "PERSON":
        # An office goes too, if a full name is left: "U.S. President Barack Obama".
        first = next((i for i in range(start, len(words)) if words[i].ent_type == head.ent_type), 0)
        if first > start and words[first - 1].lower_.rstrip(".") not in HONORIFICS:
            start = first
        if form.scope is Scope.LATER and words and words[0].lower_.rstrip(".") in HONORIFICS:
            form.determiner = ""  # "a Mr. Smith"
    if not start or head.is_lower or not words[start - 1].whitespace_:
        return
    tag = words[start - 1].tag_
    # With an article, an adjective may be all that makes it a phrase: "the old Colonel".
    is_full_name = head.ent_type_ == "PERSON" and head.ent_iob_ == "I"
    if is_full_name or tag.startswith(("NN", "JJR", "RB")) or (tag == "JJ" and form.is_bare):
        form.words, form.determiner, form.possessor = words[start:], "", None


def _is_name_word(word: Token) -> bool:
    if word.lower_ in _PARTICLES or word.nbor().ent_iob_ == "I":
        return True
    return is_proper(word) or (not word.is_lower and word.is_alpha and not word.is_sent_start)


def _get_short_complement(phrase: NounPhrase, person: bool) -> tuple[Token, ...]:
    """Return the prepositional phrase of "the capital of France", if it is short and simple."""
    if phrase.complement is None or len(phrase.complement) > 3 * MAX_COMPLEMENT:
        return ()
    preposition, *words = (t for t in phrase.complement if not t.is_space)
    if phrase.head.ent_type_ == "PERSON" and phrase.head.ent_iob_ == "I":
        return ()  # A full name needs no more.
    named = is_proper(phrase.head) and all(t.is_title or t.is_stop for t in words)
    if preposition.lower_ not in (("of", "for") if named and not person else ("of",)):
        return ()
    if not 0 < len(words) <= MAX_COMPLEMENT + named or not _is_noun(words[-1]):
        return ()
    if any((t.is_punct and t.text != "-") or t.tag_ == "IN" for t in words):
        return ()
    if any(t.lower_ in PERSONAL_FORMS and t.text != "US" for t in words):
        return ()
    return preposition, *words

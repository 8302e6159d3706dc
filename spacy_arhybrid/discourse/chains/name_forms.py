"""The text of one mention as a name: on one line, without greeting, possessive or markup."""

import re

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Span, Token

from ...annotation import MentionKind
from ...codes import WordSet
from ...structure.prose import clean_words, is_mid_sentence
from ..grammar.heads import is_name_token
from ..grammar.phrases import (
    is_common_word,
    is_peripheral,
    is_person_noun,
    is_proper,
    parse_noun_phrase,
    split_conjuncts,
)
from ..labels import get_label
from ..lexicon import NounClass, load_lexicon
from ..words import HONORIFICS, POSSESSIVE_MARKS
from .mentions import ChainMention

# Taggers take these for a part of the name that follows, where a sentence starts with them.
_OPENERS = WordSet(
    """hi hello hey hiya dear dearest greetings thanks thank cheers congratulations congrats welcome
    goodbye bye farewell morning afternoon evening goodnight sorry please yes no ok okay oh o ah
    well ask tell call meet email contact ping cc attn re fwd enter exit says said"""
)
_TIMES_OF_DAY = WordSet("morning afternoon evening night day")
_EPITHETS = WordSet(
    """poor old young little good dear sweet lucky unlucky brave clever silly wise kind honest
    lovely beautiful pretty handsome gentle noble wicked foolish happy unhappy tiny big great"""
)
_PARTICLES = WordSet("de del della da di du la le van von der den bin ibn al el - &")
_CONNECTORS = WordSet("of for the and & de - ,")
_LEGAL_FORMS = WordSet("inc inc. ltd ltd. llc plc corp corp. co. gmbh jr jr. sr sr.")
_PRONOUN_TAGS = "DT", "PRP", "PRP$", "WP", "WDT"
_MAX_NAME_TOKENS = 12
_MAX_COMPLEMENT_TOKENS = 5

_MARKS = re.compile(r'[][*`"“”«»]')
_POSSESSIVE_ENDING = re.compile(r"\s?['’][sS]?$")


def is_title(word: str) -> bool:
    """Return whether the lower-case `word` is an honorific or an office, and no first name."""
    lexicon = load_lexicon()
    [row] = lexicon.rows(np.array([get_string_id(word)], np.uint64))
    is_office = lexicon.noun_class[row] == NounClass.PERSON and lexicon.births[row] < 3
    return word.rstrip(".") in HONORIFICS or bool(is_office)


def format_proper_name(mention: ChainMention, *, is_person: bool) -> str | None:
    """Return the mention's proper name: "Tom Hanks" of "the actor Tom Hanks's"."""
    if (head := mention.name_head) is None:
        return None
    start = _find_name_start(head, mention.span.start)
    end = _find_name_end(head, mention.span.end, is_person=is_person)
    start = _skip_prefix(head.doc[start : head.i + 1], is_person=is_person)
    return _format_text(head.doc[start:end].text) or None


def format_description(mention: ChainMention) -> str | None:
    """Return the mention's noun phrase, without clauses or long modifiers after its head."""
    is_demonstrative = len(mention.span) == 1 and mention.head.tag_ in _PRONOUN_TAGS
    if mention.is_pronoun or is_demonstrative:
        return None
    if mention.kind == MentionKind.CLAUSE:
        return _format_text(mention.span.text) or None
    conjuncts = split_conjuncts(mention.span, plural=True) if mention.is_coordination else []
    if len(conjuncts) < 2:
        return _format_phrase(mention.span) or None
    *others, last = map(_format_phrase, conjuncts)
    return f"{', '.join(others)} {mention.head.lower_} {last}"


def _format_phrase(span: Span) -> str:
    doc, phrase = span.doc, parse_noun_phrase(span)
    if phrase is None:
        return _format_text(span.root.text)
    head, start, end = phrase.head, phrase.start, phrase.end
    for word in doc[start : head.i]:
        is_leading = word.i == start and (is_peripheral(word, head) or word.lower_ in ("or", ","))
        if is_leading or (word.is_space and word.text.count("\n") > 1):
            start = word.i + 1
    complement = phrase.complement
    if complement and complement[0].lower_ == "of" and len(complement) <= _MAX_COMPLEMENT_TOKENS:
        end = max(end, min(complement.end, span.end))
    text, first = _format_text(doc[start:end].text), doc[start]
    has_sentence_case = (
        first.is_title and bool(first.whitespace_) and not (is_proper(first) or first.ent_type)
    )
    # The head keeps its capital, as it may be a name that the tagger missed.
    is_lowered = has_sentence_case and first.i < head.i and first.tag_ in ("DT", "PRP$", "JJ", "CD")
    return text[:1].lower() + text[1:] if is_lowered and not is_mid_sentence(first) else text


def _find_name_start(head: Token, limit: int) -> int:
    """Return the index, at least `limit`, of the first token of the name that `head` heads."""
    doc, start = head.doc, head.i
    for index in range(head.i - 1, max(limit, head.i - _MAX_NAME_TOKENS) - 1, -1):
        word, following = doc[index], doc[index + 1]
        is_in_entity = following.ent_iob_ == "I" and word.ent_type == head.ent_type
        ends_honorific = word.text == "." and doc[index - 1].lower_ in HONORIFICS
        if word.is_space:
            if word.text.count("\n") > 1:
                break
        elif word.lower_ in POSSESSIVE_MARKS or word.lower_ in _CONNECTORS:
            if not (is_in_entity or word.lower_ in _PARTICLES or following.lower_ in _LEGAL_FORMS):
                break
        elif word.lower_ in _PARTICLES or (is_in_entity and word.is_quote) or ends_honorific:
            continue
        elif _is_name_word(word, is_in_entity=is_in_entity):
            start = index
        else:
            break
    return start


def _is_name_word(word: Token, *, is_in_entity: bool) -> bool:
    if not any(map(str.isalnum, word.text)):
        return False
    if word.text.islower():
        return is_name_token(word) and word.nbor().text.islower()
    is_capitalized = is_mid_sentence(word) and word.text[0].isupper()
    return is_in_entity or is_name_token(word) or is_capitalized


def _find_name_end(head: Token, limit: int, *, is_person: bool) -> int:
    """Return the index after the name's last token: "Henry VIII", "Bank of England"."""
    doc, end = head.doc, head.i + 1
    for word in doc[end : min(limit, end + _MAX_NAME_TOKENS)]:
        previous = word.nbor(-1)
        is_adjacent = word.i == end or previous.text == "-"
        if word.is_space and word.text.count("\n") == 1:
            if not (previous.text.endswith("-") or previous.lower_ in _CONNECTORS):
                break
        elif word.lower_ in _CONNECTORS:
            continue
        elif word.is_punct or word.is_space or word.lower_ in POSSESSIVE_MARKS:
            break
        elif (
            word.lower_ in _LEGAL_FORMS
            or (word.ent_iob_ == "I" and (is_adjacent or not is_person))
            or (is_adjacent and _continues_name(word, head))
            or (doc[end].lower_ == "of" and _is_name_complement(doc[end : word.i + 1], is_person))
        ):
            end = word.i + 1
        else:
            break
    return end


def _continues_name(word: Token, head: Token) -> bool:
    is_attached = not word.nbor(-1).whitespace_
    is_dependent = word.head == head and get_label(word) in ("nummod", "flat")
    return is_attached or is_dependent or (is_name_token(word) and not word.text.islower())


def _is_name_complement(words: Span, is_person: bool) -> bool:
    """Return whether `words` continue a name as in "Duke of York", and not "Ann Lee of Acme"."""
    noun = words[0].nbor(-1)
    if not (is_person_noun(noun) if is_person else is_common_word(noun)):
        return False
    return words[-1].text[0].isupper() and all(word.text != "," for word in words)


def _skip_prefix(name: Span, *, is_person: bool) -> int:
    """Return the token index at which `name` starts without a greeting, an epithet or an office."""
    doc, start, head = name.doc, name.start, name[-1]
    opens_sentence = not is_mid_sentence(name[0])
    if opens_sentence and len(name) > 2 and name[1].lower_ in _TIMES_OF_DAY:
        start += name[0].lower_ == "good"
    if opens_sentence and start < head.i and doc[start].lower_ in _OPENERS:
        start += 1
    while is_person and opens_sentence and start < head.i and doc[start].lower_ in _EPITHETS:
        start += 1
    if start < head.i and doc[start].lower_ in ("the", "a", "an") and opens_sentence:
        start += 1
    if not is_person:
        return start
    # An office goes if a full name is left: "U.S. President Barack Obama".
    for word in reversed(doc[start : max(head.i - 1, start)]):
        if word.lower_.rstrip(".") in HONORIFICS:
            return word.i
        is_outside = word.ent_type_ != "PERSON" and word.whitespace_
        if is_outside and (is_title(word.lower_) or word.nbor().ent_type_ == "PERSON"):
            return word.i + 1
    return start


def _format_text(text: str) -> str:
    return _POSSESSIVE_ENDING.sub("", clean_words(_MARKS.sub("", text))).strip(" ,;:-–—'‘")

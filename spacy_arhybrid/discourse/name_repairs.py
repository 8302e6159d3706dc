"""Corrects, in place, the parse of names that a parser splits or joins to a job title."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..codes import WordSet, build_lookup_mask
from .labels import IS_PROPER, IS_SUBJECT, Dep, Entity, Tag
from .lexicon import COMMON_NAME_BIRTHS, Lexicon, NounClass

_CONNECTORS, _AL = WordSet("& et"), WordSet("al al.")
_IS_INSTITUTION = build_lookup_mask(Entity.ORGANISATION, Entity.WORK)
_CAN_BE_SURNAME = build_lookup_mask(Entity.NONE, Entity.PERSON, Entity.ORGANISATION)
_HEADING_DELIMITERS = WordSet(", : ( | - -- – — ·")
_CLOSING_BRACKET = WordSet(")")
_COMPLEMENT_OPENERS = WordSet("of for at in and & ,")
# The lexicon lacks these, or has them mostly in other senses.
_JOB_NOUNS = WordSet("ceo cfo cio cmo coo cto ciso vp svp evp head lead chair maintainer")
# In tokens.
_MAX_NAME_LENGTH, _MAX_HEADING_LENGTH = 5, 16
# Bounds the depth of a name in its tree and the distance of its dependents, for linear time.
_MAX_DISTANCE = 64
# As in `Lexicon.person`: most senses of the noun are people.
_MIN_PERSON_SCORE = 3


class ParseColumns(NamedTuple):
    """Columns of `Tokens` while they are built. The repairs write to the last four."""

    lexicon: Lexicon
    lower: Ints
    word: Ints
    has_capital: Bools
    paragraph: Ints
    head: Ints
    dep: Ints
    tag: Ints
    entity_type: Ints


def join_compound_names(parse: ParseColumns) -> None:
    """Make "Marks & Webb" and "Kowalski et al." one name each, headed by its last word."""
    codes, paragraph = _CONNECTORS(parse.lower[1:-1]), parse.paragraph
    for first in codes.nonzero()[0].tolist():
        last = first + 2
        if paragraph[first] != paragraph[last]:
            continue
        if _CONNECTORS.words[codes[first] - 1] == "&":
            _join_partners(parse, first, last)
        elif _AL.has(parse.lower[last]) and _join_name(parse, first, last):
            parse.tag[last] = Tag.NNPS


def _join_partners(parse: ParseColumns, first: int, last: int) -> None:
    """Join the rows `first` and `last`, on the two sides of "&", if they are one organization."""
    lexicon, head, dep, tag = parse.lexicon, parse.head, parse.dep, parse.tag
    entity_type, words = parse.entity_type, parse.word[[first, last]]
    if not IS_PROPER[tag[[first, last]]].all():
        return
    # Two surnames, unlike "Anna & Bob" and "Terms & Conditions".
    is_partnership = (lexicon.births[words] < COMMON_NAME_BIRTHS).all()
    is_partnership &= (lexicon.noun_class[words] == 0).any()
    is_partnership &= _CAN_BE_SURNAME[entity_type[[first, last]]].all()
    if dep[last] == Dep.COMPOUND and 0 < head[last] - last < _MAX_NAME_LENGTH:
        # "Smith & Wesson Brands" is one name, but "Acme & Jo Berg" may be two.
        last, is_partnership = head[last], np.False_
    verb_tag = tag[head[first]] if IS_SUBJECT[dep[first]] else Tag.OTHER
    is_recognized = _IS_INSTITUTION[entity_type[first : last + 1]].all()
    is_one_name = is_recognized or verb_tag == Tag.VBZ or (is_partnership and verb_tag != Tag.VBP)
    if (
        is_one_name
        and IS_PROPER[tag[last]]
        and _join_name(parse, first, last)
        and not is_recognized
    ):
        entity_type[first : last + 1] = Entity.ORGANISATION


def _join_name(parse: ParseColumns, first: int, last: int) -> bool:
    """Make the rows from `first` to `last` one compound, with the arc of its highest word.

    Return False, and change nothing, if `first` is deeper in its tree than `_MAX_DISTANCE`.
    """
    head, dep = parse.head, parse.dep
    top = row = first
    for _ in range(_MAX_DISTANCE):
        if head[row] == row:
            break
        row = head[row]
        top = row if first <= row <= last else top
    else:
        return False
    parent, label = last if head[top] == top else head[top], dep[top]
    window = head[max(first - _MAX_DISTANCE, 0) : last + _MAX_DISTANCE]
    window[(window >= first) & (window < last)] = last
    head[first:last], dep[first:last], parse.tag[first : last + 1] = last, Dep.COMPOUND, Tag.NNP
    head[last], dep[last] = parent, label
    return True


def parse_name_headings(parse: ParseColumns, is_heading_word: Bools) -> None:
    """In "Anna Berg, CFO" and "Maintainer: Anna Berg", make the name the only outer phrase."""
    parsed_end = 0
    for row in (is_heading_word & _HEADING_DELIMITERS.has(parse.lower)).nonzero()[0].tolist():
        paragraph = parse.paragraph[row]
        start, end = parse.paragraph.searchsorted([paragraph, paragraph + 1]).tolist()
        if start < parsed_end or end - start > _MAX_HEADING_LENGTH:
            continue
        before = np.arange(start + is_heading_word[start:end].argmax(), row)
        after = np.arange(row + 1, end - _CLOSING_BRACKET.has(parse.lower[end - 1]))
        for name, job in ((before, after), (after, before)):
            if _is_personal_name(parse, name) and (job_head := _find_job_head(parse, job)) >= 0:
                # The complement of "Head of Sales" keeps its own arcs.
                rows = np.setdiff1d(np.arange(start, end), job[job > job_head])
                parse.head[rows], parse.dep[rows] = name[-1], Dep.OTHER
                # A job title that is no noun heads no mention, and so competes with no name.
                parse.tag[job[job <= job_head]] = Tag.OTHER
                parse.tag[name], parse.entity_type[name] = Tag.NNP, Entity.PERSON
                parse.dep[name[:-1]], parse.dep[name[-1]] = Dep.COMPOUND, Dep.ROOT
                parsed_end = end
                break


def _find_job_head(parse: ParseColumns, rows: Ints) -> int:
    """Return the row of "Head" if `rows` are a job title such as "Head of Sales", or else -1."""
    rows = rows[_COMPLEMENT_OPENERS.has(parse.lower[rows]).cumsum() == 0]
    # "Tom Baker" is a name.
    if not len(rows) or parse.lexicon.births[parse.word[rows[0]]] >= COMMON_NAME_BIRTHS:
        return -1
    is_person = parse.lexicon.person[parse.word[rows[-1]]] >= _MIN_PERSON_SCORE
    return int(rows[-1]) if is_person or _JOB_NOUNS.has(parse.lower[rows[-1]]) else -1


def _is_personal_name(parse: ParseColumns, rows: Ints) -> bool:
    if not 1 < len(rows) <= _MAX_NAME_LENGTH or not parse.has_capital[rows[[0, -1]]].all():
        return False
    lexicon, first, last = parse.lexicon, parse.word[rows[0]], parse.word[rows[-1]]
    # Any two of these suffice. "Grace Period" has one.
    evidence = (
        lexicon.births[first] > 0,
        lexicon.noun_class[last] == 0 or lexicon.name_class[last] == NounClass.PERSON,
        (parse.entity_type[rows[-2:]] == Entity.PERSON).all(),
    )
    return sum(map(bool, evidence)) >= 2

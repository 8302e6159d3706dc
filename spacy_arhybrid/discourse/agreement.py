"""Number, gender and animacy, and so which pronouns can stand for each mention."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..annotation.text import get_text
from ..arrays import Bools, Ints, build_mask, scatter
from ..codes import WordSet, build_lookup_mask, build_lookup_table
from ..pronouns import THIRD_PERSON
from .labels import IS_PLURAL, Dep, Entity, Tag
from .lexicon import COMMON_NAME_BIRTHS, Gender, NounClass
from .mentions import Function, Kind, ParsedMentions, Person
from .names import Names, get_name_gender
from .roster import mark_interlocutors
from .tokens import Tokens

Genders = Mapping[str, Sequence[str]]

# Bit flags for a set of pronouns. They are plain integers, for the reason given in `labels`.
# `1 << person` is the bit of a `Person`.
HE, SHE, IT, THEY = (1 << person for person in (Person.HE, Person.SHE, Person.IT, Person.THEY))


class Animacy:
    UNKNOWN, PERSON, GROUP, ANIMAL, THING = range(5)


_SINGULAR_PRONOUNS = build_lookup_table(
    {
        Animacy.UNKNOWN: HE | SHE | IT,
        Animacy.PERSON: HE | SHE,
        Animacy.GROUP: IT | THEY,
        Animacy.ANIMAL: HE | SHE | IT,
        Animacy.THING: IT,
    }
)
_GENDER_ALLOWS = build_lookup_table({Gender.MASCULINE: HE | THEY, Gender.FEMININE: SHE | THEY}, -1)
_CLASS_ANIMACY = build_lookup_table(
    {
        0: Animacy.UNKNOWN,
        NounClass.PERSON: Animacy.PERSON,
        NounClass.GROUP: Animacy.GROUP,
        NounClass.ANIMAL: Animacy.ANIMAL,
    },
    Animacy.THING,
)
_ENTITY_ANIMACY = build_lookup_table(
    {
        Entity.NONE: Animacy.UNKNOWN,
        Entity.PERSON: Animacy.PERSON,
        Entity.ORGANISATION: Animacy.GROUP,
        Entity.COUNTRY: Animacy.GROUP,
        Entity.NATIONALITY: Animacy.UNKNOWN,
    },
    Animacy.THING,
)
_PLURALS = WordSet("people police cattle these those both many few several others folk")
_EITHER_NUMBER = WordSet("data media series species some all most any none each lot number couple")
_ONE = WordSet("one 1")
_DISJUNCTIONS = WordSet("or nor")
_COMPANY_SUFFIXES = WordSet("ltd ltd. inc inc. corp corp. co. llc plc gmbh")
_INDEFINITE_THINGS = WordSet("something anything everything")
_ACTS = build_lookup_mask(Function.SUBJECT, Function.POSSESSOR)
_IS_DETERMINER = build_lookup_mask(Tag.DT, Tag.PRP)
_HAS_NO_CLASS = build_lookup_mask(Kind.OTHER, Kind.COORDINATION, Kind.PRONOUN, Kind.PARTICIPANT)


@dataclass(frozen=True)
class Agreement:
    """Columns over all mentions."""

    is_plural: Bools
    gender: Ints
    animacy: Ints
    # The pronouns that agree with the mention: the filter of the rule-based methods.
    pronouns: Ints
    # The wider set that is possible if the tagger or the lexicon is wrong: a learned method's.
    possible: Ints
    # Whether the user's `genders` setting decided.
    is_declared: Bools


def read_agreement(
    tokens: Tokens, mentions: ParsedMentions, names: Names, declared: Ints
) -> Agreement:
    """Return the agreement columns. `declared` holds each mention's user-given pronouns, or 0."""
    lexicon, head, kind = tokens.lexicon, mentions.head, mentions.kind
    word, lower, tag = tokens.word[head], tokens.lower[head], tokens.tag[head]
    is_name, is_coordination = kind == Kind.NAME, kind == Kind.COORDINATION
    is_plural = IS_PLURAL[tag] | _PLURALS.has(lower) | (tag == Tag.CD) & ~_ONE.has(lower)
    is_plural |= is_coordination | (mentions.person == Person.THEY)

    animacy = _CLASS_ANIMACY[lexicon.noun_class[word]]
    animacy[_HAS_NO_CLASS[kind]] = Animacy.UNKNOWN
    animacy[(kind == Kind.DEMONSTRATIVE) | _INDEFINITE_THINGS.has(lower)] = Animacy.THING
    animacy = np.where(is_name, _infer_name_animacy(tokens, mentions, names, animacy), animacy)
    gender = lexicon.gender[word] * ((names.first == head) & ~is_coordination)
    gender_of_name = np.where(
        names.title_gender > 0,
        names.title_gender,
        get_name_gender(lexicon, tokens.word[names.given]),
    )
    gender = np.where(is_name & (gender == 0), gender_of_name * (animacy == Animacy.PERSON), gender)
    # A short name is whatever its first variant showed itself to be.
    is_short = is_name & (names.first == head)
    gender = np.where(is_short, gender[names.entity], gender)
    animacy = np.where(is_short, animacy[names.entity], animacy)

    pronouns = _SINGULAR_PRONOUNS[animacy]
    is_noun = kind == Kind.NOUN
    is_unknown = lexicon.noun_class[word] == 0
    may_be_person = is_noun & (lexicon.person[word] >= 2)
    pronouns[may_be_person] |= HE | SHE
    pronouns[may_be_person & (gender == 0) | is_noun & (lexicon.group[word] >= 2)] |= THEY
    pronouns[is_noun & (lexicon.person[word] < 4) & (gender == 0)] |= IT
    # Recognisers often take an unknown name for an organisation or a location.
    is_unknown_name = is_name & is_unknown & (lexicon.name_class[word] == 0)
    pronouns[is_unknown_name & ~_COMPANY_SUFFIXES.has(lower)] |= HE | SHE
    # "Peter Hall" may be a building, but he may well be a man.
    is_full_name = is_name & (names.given == head - 1)
    is_full_name &= lexicon.births[tokens.word[names.given]] >= COMMON_NAME_BIRTHS
    pronouns[is_full_name] |= (HE | SHE) & _GENDER_ALLOWS[gender_of_name[is_full_name]]
    pronouns &= _GENDER_ALLOWS[gender]
    pronouns[is_plural] = THEY
    pronouns[_EITHER_NUMBER.has(lower) | is_name & is_plural & ~is_coordination] |= IT | THEY
    conjunction = tokens.get_child(Dep.CC)[head]
    is_choice = (conjunction >= 0) & _DISJUNCTIONS.has(tokens.lower[conjunction])
    pronouns[is_coordination & is_choice] |= HE | SHE | IT

    possible = pronouns.copy()
    possible[is_name] |= HE | SHE | IT | THEY
    possible[is_name & (names.title_gender > 0)] &= ~IT
    possible[is_noun & ~is_plural & (lexicon.person[word] > 0)] |= HE | SHE | THEY
    possible[is_noun & (lexicon.group[word] > 0) | (kind == Kind.OTHER)] |= THEY
    possible[is_coordination | ~is_plural & (gender == 0) | (tag == Tag.CD)] |= IT
    # After "Ann and Bob", "they" is both of them.
    leader = tokens.first_conjunct[head]
    is_conjunct = build_mask(len(tokens), head[is_coordination & ~is_choice])[leader]
    possible[is_conjunct & (pronouns & THEY == 0)] &= ~THEY
    # Alone, a first name may be someone's surname, but the commonest hardly ever are.
    is_plain = is_short & (gender == gender_of_name) & (lexicon.births[word] > COMMON_NAME_BIRTHS)
    is_certain = np.where(is_name & ~is_full_name & ~is_plain, names.title_gender, gender)
    possible &= _GENDER_ALLOWS[is_certain]
    # A noun that the lexicon lacks is seldom a person, unless it acts or owns something.
    pronouns[is_noun & (animacy == Animacy.UNKNOWN) & ~_ACTS[mentions.function]] &= ~(HE | SHE)
    # No antecedents to a rule: "the *Texas* border", "they *all* left", "left *last week*".
    is_floating = (kind == Kind.OTHER) & _IS_DETERMINER[tag] & (mentions.first == mentions.last)
    is_floating &= ~is_plural
    is_adverbial = (tokens.dep[head] == Dep.NPADVMOD) & (animacy == Animacy.THING)
    pronouns[(mentions.function == Function.MODIFIER) | is_floating | is_adverbial] = 0

    # A speaker is "I" or "you" to the others.
    is_label = tokens.is_repeated_label[head]
    pronouns[is_label] = possible[is_label] = 0
    if tokens.turns.items:
        is_interlocutor = mark_interlocutors(tokens, mentions, names)
        pronouns[is_interlocutor] &= ~(HE | SHE)
        possible[is_interlocutor] &= ~(HE | SHE)

    is_pronoun = ~mentions.is_nominal
    fixed = np.where(is_pronoun, (1 << mentions.person) & (HE | SHE | IT | THEY), declared)
    is_fixed = is_pronoun | (declared > 0)
    return Agreement(
        is_plural=is_plural,
        gender=gender,
        animacy=animacy,
        pronouns=np.where(is_fixed, fixed, pronouns),
        possible=np.where(is_fixed, fixed, possible),
        is_declared=declared > 0,
    )


def _infer_name_animacy(
    tokens: Tokens, mentions: ParsedMentions, names: Names, as_noun: Ints
) -> Ints:
    """Return the `Animacy` of each name. Later evidence overrides earlier evidence."""
    lexicon, head = tokens.lexicon, mentions.head
    word = tokens.word[head]
    is_long = names.first < head
    animacy = _CLASS_ANIMACY[lexicon.name_class[word]]
    animacy = np.where((animacy == 0) & (is_long | (as_noun == Animacy.PERSON)), as_noun, animacy)
    births = lexicon.births[tokens.word[names.given]]
    animacy[(births > 0) & (animacy == 0)] = Animacy.PERSON
    entity_animacy = _ENTITY_ANIMACY[tokens.entity_type[head]]
    animacy = np.where(entity_animacy > 0, entity_animacy, animacy)
    is_location = (lexicon.name_class[word] == NounClass.LOCATION) & (
        entity_animacy == Animacy.GROUP
    )
    is_thing = is_long & (as_noun != Animacy.PERSON) & (as_noun != Animacy.UNKNOWN)
    is_calendar = lexicon.name_class[word] == NounClass.TIME
    animacy[(births >= COMMON_NAME_BIRTHS) & ~is_location & ~is_thing & ~is_calendar] = (
        Animacy.PERSON
    )
    animacy[_COMPANY_SUFFIXES.has(tokens.lower[head])] = Animacy.GROUP
    animacy[(names.title_gender > 0) & ~(is_thing & (names.given < head))] = Animacy.PERSON
    return animacy


def match_declared_pronouns(
    docs: Sequence[Doc], tokens: Tokens, mentions: ParsedMentions, names: Names, genders: Genders
) -> Ints:
    """Return the pronoun bits that `genders` gives each mention, or 0. The longest match wins."""
    phrases: dict[str, int] = {}
    for pronoun, declared_phrases in genders.items():
        bit = 1 << (1 + list(THIRD_PERSON).index(pronoun.lower()))
        for phrase in filter(None, map(_normalize_phrase, declared_phrases)):
            phrases[phrase] = phrases.get(phrase, 0) | bit
    declared = np.zeros(len(tokens), dtype=np.intp)
    if not phrases:
        return declared[mentions.head]
    longest_first = sorted(phrases, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
    bounds = tokens.doc.searchsorted(np.arange(len(docs) + 1))
    for doc, low, high in zip(docs, bounds, bounds[1:], strict=False):
        for match in pattern.finditer(get_text(doc)):
            first = low + tokens.end[low:high].searchsorted(match.start(), side="right")
            end = low + tokens.start[low:high].searchsorted(match.end())
            declared[first:end] = phrases.get(_normalize_phrase(match[0]), 0)
    by_head = declared[mentions.head]
    by_mention = np.where(by_head > 0, by_head, declared[names.given])
    by_mention[mentions.kind == Kind.COORDINATION] = 0
    given = by_mention.nonzero()[0]
    by_variant = scatter(len(mentions), names.entity[given], by_mention[given], 0)[names.entity]
    return np.where(build_mask(len(mentions), given), by_mention, by_variant)


def _normalize_phrase(phrase: str) -> str:
    return " ".join(phrase.lower().split())

"""What each name and noun denotes: a person, an organization, a territory, a work, and so on."""

import numpy as np

from ...arrays import Bools, Ints
from ...codes import HashIndex, WordSet, build_lookup_table
from ..agreement import Animacy
from ..labels import Entity
from ..lexicon import COMMON_NAME_BIRTHS, NounClass
from ..mentions import Kind
from ..table import Discourse
from .entities import IS_DEFINITE, classify_definiteness


class Category:
    UNKNOWN, PERSON, ORGANIZATION, TERRITORY, WORK = range(5)
    LOCATION, ANIMAL, OBJECT, TIME, ABSTRACT, COUNT = range(5, 11)


# Nouns that commonly stand for a name. WordNet takes a "retailer" or a "lender" for a person.
_LISTED_NOUNS = {
    Category.PERSON: """patient defendant plaintiff suspect victim author writer novelist poet
        singer actor actress artist director candidate senator minister president striker player
        driver teenager officer judge scientist researcher professor appellant applicant""",
    Category.ORGANIZATION: """company firm corporation organisation organization agency bank airline
        carrier manufacturer maker automaker carmaker chipmaker drugmaker retailer insurer startup
        conglomerate charity foundation institute university college school ministry regulator
        watchdog club team band broadcaster newspaper publisher lender supplier operator grocer
        brewer utility giant chain brand union party council commission committee department
        association nonprofit studio hospital museum group""",
    Category.TERRITORY: """country nation city town village island region province county state
        capital district municipality borough republic kingdom territory metropolis suburb""",
    Category.WORK: """book novel film movie album song opera poem series show sitcom game painting
        documentary memoir magazine app""",
}
_LISTED_CATEGORIES = HashIndex(
    {noun: category for category, nouns in _LISTED_NOUNS.items() for noun in nouns.split()}
)
_CLASS_CATEGORIES = build_lookup_table(
    {
        0: Category.UNKNOWN,
        NounClass.PERSON: Category.PERSON,
        NounClass.LOCATION: Category.LOCATION,
        NounClass.ANIMAL: Category.ANIMAL,
        NounClass.TIME: Category.TIME,
        # Artifacts, body parts, food, natural objects, plants and substances.
        **dict.fromkeys((6, 8, 13, 17, 20, 27), Category.OBJECT),
    },
    Category.ABSTRACT,
)
_ENTITY_CATEGORIES = build_lookup_table(
    {
        Entity.PERSON: Category.PERSON,
        Entity.ORGANISATION: Category.ORGANIZATION,
        Entity.COUNTRY: Category.TERRITORY,
        Entity.LOCATION: Category.LOCATION,
        Entity.WORK: Category.WORK,
        Entity.TIME: Category.TIME,
        Entity.NUMBER: Category.TIME,
        Entity.OTHER: Category.ABSTRACT,
    }
)
_INDEFINITE_PRONOUNS = WordSet(
    " ".join(a + b for a in ("some", "any", "every", "no") for b in ("one", "body", "thing"))
)
_AGE_HEADS = WordSet("old")


def classify_listed_nouns(discourse: Discourse) -> Ints:
    """Return the `Category` of each noun that commonly stands for a name, or UNKNOWN."""
    categories = _LISTED_CATEGORIES(discourse.tokens.lemma[discourse.mentions.head])
    categories[discourse.derive(mark_ages)] = Category.PERSON
    return categories


def classify_mentions(discourse: Discourse) -> Ints:
    """Return each mention's `Category`."""
    tokens, head, names = discourse.tokens, discourse.mentions.head, discourse.names
    lexicon, word, listed = (
        tokens.lexicon,
        tokens.word[head],
        discourse.derive(classify_listed_nouns),
    )
    by_noun = np.where(listed > 0, listed, _CLASS_CATEGORIES[lexicon.noun_class[word]])

    # "The Swede" is no turnip.
    by_noun[tokens.entity_type[head] == Entity.NATIONALITY] = Category.PERSON

    recognized, is_long = _ENTITY_CATEGORIES[tokens.entity_type[head]], names.first < head
    is_person = (
        is_long | (lexicon.births[word] >= COMMON_NAME_BIRTHS) | (recognized == Category.PERSON)
    )
    is_person &= discourse.agreement.animacy == Animacy.PERSON
    by_name = np.where(is_person, Category.PERSON, recognized)
    is_surname = is_long & (recognized == Category.UNKNOWN) & (lexicon.noun_class[word] == 0)
    by_name[is_surname] = Category.PERSON
    is_place = lexicon.name_class[word] == NounClass.LOCATION
    by_name[is_place & ~is_long & ~is_person] = Category.TERRITORY
    # A recognizer only guesses at one word that it has not met.
    by_name[(word == 0) & ~is_long] = Category.UNKNOWN
    by_name = np.where(is_long & (listed > 0) & ~is_person, listed, by_name)
    by_name = np.where(is_long, by_name, by_name[names.entity])
    return np.where(discourse.derive(mark_proper_names), by_name, by_noun)


def mark_ages(discourse: Discourse) -> Bools:
    """Return whether each mention is one like "the 34-year-old"."""
    tokens, head = discourse.tokens, discourse.mentions.head
    return _AGE_HEADS.has(tokens.lower[head]) & (tokens.start[head] == tokens.end[head - 1])


def mark_proper_names(discourse: Discourse) -> Bools:
    """Return whether each mention is a name, and not a capitalized noun such as "the King"."""
    tokens, mentions = discourse.tokens, discourse.mentions
    is_noun = tokens.lexicon.noun_class[tokens.word[mentions.head]] > 0
    is_noun &= (
        IS_DEFINITE[discourse.derive(classify_definiteness)] & ~tokens.is_upper[mentions.head]
    )
    is_name = (mentions.kind == Kind.NAME) & ~(is_noun & (discourse.names.first == mentions.head))
    # Taggers often take an unknown name at the start of a sentence for a common noun.
    is_unknown = (tokens.lexicon.noun_class[tokens.word[mentions.head]] == 0) & tokens.has_capital[
        mentions.head
    ]
    is_unknown &= ~discourse.agreement.is_plural & ~_INDEFINITE_PRONOUNS.has(
        tokens.lower[mentions.head]
    )
    return is_name | (is_unknown & (mentions.kind == Kind.NOUN) & (mentions.first == mentions.head))

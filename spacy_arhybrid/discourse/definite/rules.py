"""The plainest uses of a description. They are common in news, and rare in the corpora."""

import numpy as np
from spacy.strings import get_string_id

from ...arrays import Bools
from ...codes import WordSet, build_lookup_mask
from ..identity.categories import (
    Category,
    classify_listed_nouns,
    classify_mentions,
    mark_ages,
    mark_proper_names,
)
from ..identity.taxonomy import NounRelation, load_taxonomy
from ..labels import Dep, Entity
from ..mentions import Function
from ..table import Discourse
from .candidates import NEAR_SENTENCE_COUNT, DescriptionPairs

# These name whoever the person under discussion deals with, so they seldom need an antecedent.
_COUNTERPART_NOUNS = WordSet(
    """doctor nurse judge prosecutor lawyer officer policeman detective driver pilot waiter waitress
    clerk cashier receptionist teacher manager boss owner landlord host guard victim caller customer
    client user reader other one person stranger king queen regulator committee council commission
    ministry department group party team hospital school union"""
)
# These nearly always need one.
_DEPENDENT_NOUNS = WordSet("patient defendant plaintiff appellant applicant suspect")
# These are hypernyms of too much, or seldom mean the whole of a named place.
_VAGUE_NOUNS = WordSet("region territory area place thing person future past story")
# The taxonomy is a tree, in which Paris is a "capital" but no "city", and Kenya is no "nation".
_NARROW_NOUNS = WordSet("city nation republic")
_ALTERNATIVE_NOUNS = np.array(
    [0, *map(get_string_id, ["capital", "country", "country"])], np.uint64
)
_CAPITAL = WordSet("capital")
_IS_TOPIC = build_lookup_mask(Function.SUBJECT, Function.POSSESSOR)
_IS_CONCRETE = build_lookup_mask(Category.OBJECT, Category.ANIMAL)


def mark_clear_pairs(discourse: Discourse, pairs: DescriptionPairs) -> Bools:
    """Return whether each pair is a plain noun with the one recent entity that the noun fits."""
    tokens, mentions, anaphor = discourse.tokens, discourse.mentions, pairs.anaphor
    head, function = mentions.head[anaphor], mentions.function[anaphor]
    noun, category = tokens.lemma[head], discourse.derive(classify_mentions)[anaphor]
    distance = mentions.sentence[anaphor] - mentions.sentence[pairs.latest]
    is_age = discourse.derive(mark_ages)[anaphor]
    is_bare, is_adjacent = (mentions.first[anaphor] == head - 1) | is_age, distance <= 1
    is_subject, is_topic = function == Function.SUBJECT, _IS_TOPIC[function]
    is_exact, is_counterpart = pairs.category == category, _COUNTERPART_NOUNS.has(noun)
    is_territory = category == Category.TERRITORY

    # "A lorry ... The vehicle", and "Tom Lee, an actor ... The actor".
    lowest = np.where(_IS_CONCRETE[category], NounRelation.MINOR_HYPERNYM, NounRelation.HYPERNYM)
    is_kind = (pairs.relation >= lowest) & (pairs.relation != NounRelation.SAME_WORD)
    is_kind &= is_bare & is_adjacent & is_topic & ~is_territory & ~_VAGUE_NOUNS.has(noun)

    # "Osaka ... the city", and "Kenya ... The East African nation".
    is_confirmed, is_possible = _check_territories(discourse, pairs)
    has_demonym = is_subject & (tokens.entity_type[head - 1] == Entity.NATIONALITY)
    is_kind |= is_territory & is_confirmed & is_adjacent & (is_bare | has_demonym)
    is_territory &= is_possible & is_bare & is_topic & is_adjacent

    # "Acme ... The tech giant", but not "The Interfax agency".
    is_thing = (category == Category.ORGANIZATION) & pairs.is_near_subject & is_topic
    is_thing |= (category == Category.WORK) & (is_subject | (pairs.is_near_subject & is_topic))
    compound = tokens.get_child(Dep.COMPOUND)[head]
    is_thing &= (compound < 0) | (is_subject & is_adjacent & ~tokens.has_capital[compound])
    is_thing &= np.where(is_counterpart, is_exact & is_bare & is_adjacent, is_exact | is_adjacent)

    # "Dana Whitlock ... The senator". "Dr. Patel" has a role already, and is not the patient.
    names = discourse.names
    has_role = ((names.given > names.first) & (names.title_gender == 0))[pairs.main]
    is_person = (names.first < mentions.head)[pairs.main] & pairs.is_near_subject & is_adjacent
    is_person &= is_subject & ~is_counterpart & (discourse.agreement.gender[anaphor] == 0)
    is_person = np.where(_DEPENDENT_NOUNS.has(noun), ~has_role, is_person | is_age)
    is_person &= (category == Category.PERSON) & is_exact & is_bare

    is_named = discourse.derive(mark_proper_names)[pairs.main] & pairs.is_same_category
    is_fitting = is_kind | (is_named & (is_territory | is_thing | is_person))
    is_fitting &= mentions.last[anaphor] <= head + (function == Function.POSSESSOR)
    is_fitting &= ~discourse.agreement.is_plural[anaphor] & (distance <= NEAR_SENTENCE_COUNT)
    # Of several entities that fit, prefer a kind, then one of a sure category, then a subject.
    priority = is_fitting * (1 + pairs.is_near_subject + 2 * is_exact + 4 * is_kind)
    highest = np.zeros(len(mentions), dtype=np.intp)
    np.maximum.at(highest, anaphor, priority)
    is_best = is_fitting & (priority == highest[anaphor])
    return is_best & (pairs.count_rivals(is_best) == 0)


def _check_territories(discourse: Discourse, pairs: DescriptionPairs) -> tuple[Bools, Bools]:
    """Return whether the taxonomy has each name under its pair's noun, and whether it might be."""
    tokens, head, taxonomy = discourse.tokens, discourse.mentions.head, load_taxonomy()
    noun, name = tokens.lemma[head[pairs.anaphor]], taxonomy.rows(tokens.lower[head[pairs.main]])
    is_named = discourse.derive(mark_proper_names)[pairs.main]
    is_known = is_named & (taxonomy.name_senses[0, name] > 0)
    alternative = taxonomy.rows(_ALTERNATIVE_NOUNS[_NARROW_NOUNS(noun)])
    is_confirmed = taxonomy.relate_nouns(taxonomy.rows(noun), name, is_named) > NounRelation.HYPONYM
    is_confirmed |= taxonomy.relate_nouns(alternative, name, is_named) > NounRelation.HYPONYM
    is_confirmed = np.where(is_known, is_confirmed, pairs.relation >= NounRelation.HYPERNYM)
    is_specific = ~_VAGUE_NOUNS.has(noun)
    is_confirmed &= is_specific & (pairs.relation != NounRelation.SAME_WORD)
    # "New York City" says what it is, and a plural or a common word is seldom a place's name.
    word, is_plural = tokens.word[head[pairs.main]], discourse.agreement.is_plural[pairs.main]
    is_possible = (pairs.category == Category.TERRITORY) | ((word == 0) & ~is_plural)
    is_possible &= discourse.derive(classify_listed_nouns)[pairs.main] == Category.UNKNOWN
    return is_confirmed, is_possible & ~is_known & is_specific & ~_CAPITAL.has(noun)

"""Finds the name that "the company" or "the city" stands for."""

import numpy as np

from ...arrays import Bools, Ints, find_best_rows, scatter
from ...codes import WordSet
from ..agreement import Animacy
from ..labels import Entity
from ..lexicon import NounClass
from ..mentions import Function, Kind
from ..table import Discourse
from .entities import IS_DEFINITE, classify_definiteness

_ORGANISATIONS = WordSet(
    """company firm corporation organisation organization agency bank airline carrier manufacturer
    maker automaker carmaker retailer insurer startup conglomerate charity foundation institute
    university ministry regulator club band broadcaster newspaper"""
)
_LOCATIONS = WordSet("country nation city town village island region province county")
_MAX_CANDIDATES = 5
_MAX_SENTENCE_DISTANCE = 2


def build_category_pairs(discourse: Discourse) -> tuple[Ints, Ints]:
    """Pair each bare noun for an organization or a location with recent names of that category."""
    tokens, mentions = discourse.tokens, discourse.mentions
    lower = tokens.lower[mentions.head]
    is_location_noun = _LOCATIONS.has(lower)
    is_kind = (_ORGANISATIONS.has(lower) | is_location_noun) & (mentions.kind == Kind.NOUN)
    anaphor: Ints = is_kind.nonzero()[0]
    if not len(anaphor):
        return anaphor, anaphor
    # "the company" or "the company's", but not "the bank of the river".
    is_bare = (mentions.first == mentions.head - 1) & (mentions.last <= mentions.head + 1)
    is_kind &= is_bare & IS_DEFINITE[discourse.derive(classify_definiteness)]
    is_location, is_organisation = _classify_names(discourse)
    anaphor, name = mentions.pair_with_nearest_earlier(
        is_kind, is_location | is_organisation, _MAX_CANDIDATES
    )
    is_compatible = np.where(is_location_noun[anaphor], is_location[name], is_organisation[name])
    is_compatible &= mentions.sentence[anaphor] - mentions.sentence[name] <= _MAX_SENTENCE_DISTANCE
    # In "Acme bought the company" they are two.
    is_compatible &= mentions.governor[anaphor] != mentions.governor[name]
    return anaphor[is_compatible], name[is_compatible]


def resolve_category_nouns(discourse: Discourse) -> Ints:
    """Return the row of the name that each noun like "the company" clearly refers to, or -1.

    It is clear if all the recent names, or else all those that are subjects, are of one entity.
    It never is for a location, as nothing distinguishes a city's name from a country's.
    """
    mentions, entity = discourse.mentions, discourse.names.entity
    anaphor, name = discourse.derive(build_category_pairs)
    is_subject = mentions.function[name] == Function.SUBJECT
    best = find_best_rows(anaphor, is_subject.astype(np.intp))
    chosen = scatter(len(mentions), anaphor[best], name[best])
    is_competing = entity[name] != entity[chosen[anaphor]]
    is_competing &= is_subject | (mentions.function[chosen[anaphor]] != Function.SUBJECT)
    is_location = _LOCATIONS.has(discourse.tokens.lower[mentions.head[anaphor]])
    chosen[anaphor[is_competing | is_location]] = -1
    return chosen


def _classify_names(discourse: Discourse) -> tuple[Bools, Bools]:
    tokens, mentions, lexicon = discourse.tokens, discourse.mentions, discourse.tokens.lexicon
    word, recognised = tokens.word[mentions.head], tokens.entity_type[mentions.head]
    is_name = (mentions.kind == Kind.NAME) & (mentions.function != Function.MODIFIER)
    # Recognisers guess at a name that they have not met, so one word that acts is left open.
    is_new = (word == 0) & (discourse.names.first == mentions.head)
    is_new &= (mentions.function == Function.SUBJECT) & (discourse.names.entity == mentions.rows)
    is_location = (recognised == Entity.COUNTRY) | (lexicon.name_class[word] == NounClass.LOCATION)
    is_group = (discourse.agreement.animacy == Animacy.GROUP) & ~is_location
    return is_name & is_location, is_name & (is_group | is_new)

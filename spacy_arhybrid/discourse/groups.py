"""Pairs of people or organizations that a "they" might stand for together, and their features."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Columns, Floats, Ints, build_mask, expand_ranges
from ..codes import WordSet, build_lookup_mask
from .agreement import Animacy
from .binding import apply_binding_constraints
from .identity.entities import Definiteness, classify_definiteness
from .labels import Dep, Entity
from .mentions import Function, Kind, Person
from .selectional import estimate_animacy
from .table import Discourse

# The values of each feature, by its name.
type GroupFeatures = dict[str, Bools | Ints | Floats]

_MAX_PART_COUNT = 6
_MAX_SENTENCE_DISTANCE = 3
_IS_AGENT = build_lookup_mask(Animacy.PERSON, Animacy.GROUP, Animacy.ANIMAL)
_DESCRIBES_ANOTHER = build_lookup_mask(Function.PREDICATE, Function.APPOSITION, Function.MODIFIER)
_IS_OBJECT = build_lookup_mask(Function.OBJECT, Function.INDIRECT)
_IS_GENERIC = build_lookup_mask(Definiteness.INDEFINITE, Definiteness.QUANTIFIED)
_COMITATIVES = WordSet("with")
_RECIPROCALS = WordSet("together both each two")
# Verbs whose subject and object do the same thing, and nouns for one of a pair.
_SYMMETRIC = WordSet(
    """meet marry wed date divorce join befriend accompany visit invite love kiss hug fight partner
    collaborate merge wife husband friend girlfriend boyfriend brother sister colleague companion"""
)


@dataclass(frozen=True, eq=False)
class Groups(Columns):
    """One row for each "they" and pair of earlier mentions, in that order. All are mention rows."""

    pronoun: Ints
    first: Ints
    second: Ints


def mark_agents(discourse: Discourse) -> Bools:
    """Return whether each mention is of people, animals or organizations."""
    mentions, animacy = discourse.mentions, discourse.agreement.animacy
    is_agent = _IS_AGENT[animacy] | (mentions.kind == Kind.NAME) & (animacy == Animacy.UNKNOWN)
    is_agent |= (mentions.person == Person.HE) | (mentions.person == Person.SHE)
    # A coordination shares its head with its first conjunct.
    return build_mask(len(discourse.tokens), mentions.head[is_agent])[mentions.head]


def mark_conjuncts(discourse: Discourse) -> Bools:
    """Return whether each mention is one conjunct of a coordination that is a mention too."""
    tokens, mentions = discourse.tokens, discourse.mentions
    is_coordination = mentions.kind == Kind.COORDINATION
    is_leader = build_mask(len(tokens), mentions.head[is_coordination])
    return is_leader[tokens.first_conjunct[mentions.head]] & ~is_coordination


def mark_parts(discourse: Discourse) -> Bools:
    """Return whether each mention can be one part of a split antecedent."""
    mentions = discourse.mentions
    is_part = discourse.derive(mark_agents) & ~discourse.derive(mark_conjuncts)
    is_part &= ~_DESCRIBES_ANOTHER[mentions.function] & ~mentions.is_reflexive
    return is_part & (discourse.agreement.possible > 0)


def mark_individuals(discourse: Discourse) -> Bools:
    """Return whether each mention is of one particular person, unlike "each applicant"."""
    agreement = discourse.agreement
    is_one = (agreement.animacy == Animacy.PERSON) & ~agreement.is_plural & ~agreement.is_declared
    return is_one & ~_IS_GENERIC[discourse.derive(classify_definiteness)]


def build_groups(discourse: Discourse, entities: Ints) -> Groups:
    """Pair the recent parts before each "they", unless they have one id in `entities`."""
    mentions = discourse.mentions
    pronoun, part = mentions.pair_with_nearest_earlier(
        mentions.person == Person.THEY, discourse.derive(mark_parts), _MAX_PART_COUNT
    )
    distance = mentions.sentence[pronoun] - mentions.sentence[part]
    is_kept, rows = distance <= _MAX_SENTENCE_DISTANCE, (distance == 0).nonzero()[0]
    _, is_disjoint = apply_binding_constraints(
        discourse.tokens, mentions, discourse.subject, pronoun[rows], part[rows]
    )
    is_kept[rows[is_disjoint]] = False
    pronoun, part = pronoun[is_kept], part[is_kept]
    starts = pronoun.searchsorted(pronoun)
    first, second = expand_ranges(starts, np.arange(len(pronoun)) - starts)
    groups = Groups(pronoun[second], part[first], part[second])
    return groups.take(entities[groups.first] != entities[groups.second])


def describe_groups(discourse: Discourse, groups: Groups) -> GroupFeatures:
    """Return the features of the two parts, of their relation, and of the pronoun's context."""
    return (
        _describe_parts(discourse, groups)
        | _describe_relations(discourse, groups)
        | _describe_contexts(discourse, groups)
    )


def _describe_parts(discourse: Discourse, groups: Groups) -> GroupFeatures:
    tokens, mentions, agreement = discourse.tokens, discourse.mentions, discourse.agreement
    parts = np.array([groups.first, groups.second])
    kind, function, animacy = mentions.kind[parts], mentions.function[parts], agreement.animacy
    is_group, is_plural = animacy[parts] == Animacy.GROUP, agreement.is_plural[parts]
    is_name, is_noun = kind == Kind.NAME, kind == Kind.NOUN
    is_country = tokens.entity_type[mentions.head[parts]] == Entity.COUNTRY
    return {
        "both names": is_name.all(0),
        "both organizations": (is_group & is_name).all(0),
        "person and organization": is_group[0] != is_group[1],
        "collective nouns": (is_group & is_noun).sum(0),
        "countries": is_country.sum(0),
        "common nouns": is_noun.sum(0),
        "pronouns": (kind == Kind.PRONOUN).sum(0),
        "both individuals": (
            discourse.derive(mark_individuals)[parts] | (kind == Kind.PRONOUN)
        ).all(0),
        "first is plural": is_plural[0],
        "second is plural": is_plural[1],
        "coordinations": (kind == Kind.COORDINATION).sum(0),
        "subjects": (function == Function.SUBJECT).sum(0),
        "possessors": (function == Function.POSSESSOR).sum(0),
        "embedded": mentions.is_embedded[parts].sum(0),
    }


def _describe_relations(discourse: Discourse, groups: Groups) -> GroupFeatures:
    tokens, mentions = discourse.tokens, discourse.mentions
    first, second = groups.first, groups.second
    is_coargument = discourse.subject[second] == first
    preposition, governor = mentions.preposition[second], mentions.governor[second]
    is_symmetric = _SYMMETRIC.has(tokens.lemma[governor]) & is_coargument
    is_symmetric |= _SYMMETRIC.has(tokens.lemma[mentions.head[second]])
    return {
        "same sentence": mentions.sentence[first] == mentions.sentence[second],
        "subject and argument": is_coargument,
        "subject and object": is_coargument & _IS_OBJECT[mentions.function[second]],
        "comitative": is_coargument
        & (preposition >= 0)
        & _COMITATIVES.has(tokens.lower[preposition]),
        "symmetric": is_symmetric,
        "nested": (mentions.container[first] == second) | (mentions.container[second] == first),
    }


def _describe_contexts(discourse: Discourse, groups: Groups) -> GroupFeatures:
    tokens, mentions = discourse.tokens, discourse.mentions
    pronoun, first, second = groups.pronoun, groups.first, groups.second
    sentence, head = mentions.sentence, mentions.head
    is_plural = discourse.agreement.is_plural & mentions.is_nominal
    is_agent, is_part = discourse.derive(mark_agents), discourse.derive(mark_parts)
    window_start = sentence.searchsorted(sentence[first] - 1)
    window_start = np.maximum(window_start, mentions.doc.searchsorted(mentions.doc[first]))

    def count_others(mask: Bools, start: Ints = first) -> Floats:
        """Return the log of 1 + the rows of `mask` from `start` to the pronoun, parts aside."""
        totals = mask.cumsum() - mask
        return np.log1p(totals[pronoun] - totals[start] - mask[first] - mask[second])

    verb = mentions.governor[pronoun]
    is_described = (tokens.get_child(Dep.ACOMP)[verb] >= 0) | (
        tokens.dep[head[pronoun]] == Dep.NSUBJPASS
    )
    is_reciprocal = _RECIPROCALS.has(tokens.lower) & (tokens.dep != Dep.NUMMOD)
    has_reciprocal = build_mask(len(tokens), tokens.clause[is_reciprocal])
    return {
        "sentences to first": np.log1p(sentence[pronoun] - sentence[first]),
        "sentences to second": np.log1p(sentence[pronoun] - sentence[second]),
        "words to second": np.log((head[pronoun] - head[second]).clip(1)) - 2,
        "other paragraph": tokens.paragraph[head[pronoun]] != tokens.paragraph[head[first]],
        "quotation differs": tokens.quotation[head[pronoun]] != tokens.quotation[head[second]],
        "parts between": count_others(is_part),
        "parts before": count_others(is_part, window_start),
        "plural agents": count_others(is_plural & is_agent, window_start),
        "plural things": count_others(is_plural & ~is_agent, window_start),
        "earlier they": count_others(mentions.person == Person.THEY, window_start),
        "plural agents after": count_others(is_plural & is_agent),
        "no other plural": count_others(is_plural, window_start) == 0,
        "possessive": mentions.is_possessive[pronoun],
        "subject": mentions.function[pronoun] == Function.SUBJECT,
        "described": (mentions.function[pronoun] == Function.SUBJECT) & is_described,
        "reciprocal": has_reciprocal[mentions.clause[pronoun]],
        "selects a person": estimate_animacy(discourse, pronoun).clip(-2, 2),
    }

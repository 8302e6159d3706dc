"""Links that a learned resolver overrates or underrates, as the corpora have few such cases."""

import numpy as np

from ..arrays import Bools, Floats, Ints, scatter
from ..codes import WordSet
from .groups import mark_agents, mark_conjuncts, mark_individuals, mark_parts
from .identity.entities import cluster_by_surface_form
from .labels import Dep, Tag
from .mentions import Function, Kind, Person
from .table import Discourse
from .topics import mark_personal_names

# Factors on the odds of a link. None is 0, as the parse and the lexicon can be wrong.
_IMPOSSIBLE, _UNLIKELY, _DOUBTFUL = 0.02, 0.1, 0.3
_MAX_COORDINATION_DISTANCE = 2
_OF = WordSet("of")
_NAME = WordSet("name")


def compute_link_factors(discourse: Discourse, pronoun: Ints, candidate: Ints) -> Floats:
    """Return the factor on the odds of each link between the mentions `pronoun` and `candidate`."""
    tokens, mentions = discourse.tokens, discourse.mentions
    person, kind, head = (
        mentions.person[pronoun],
        mentions.kind[candidate],
        mentions.head[candidate],
    )
    factors = np.ones(len(pronoun))
    # "Which song" is a question, and its answer is the referent.
    factors[tokens.tag[mentions.first[candidate]] == Tag.WH] *= _DOUBTFUL
    factors[_mark_partitives(discourse, pronoun, candidate)] *= _IMPOSSIBLE
    # Whoever is introduced by "her name is Rose" has had no name so far.
    is_named = mentions.is_possessive[pronoun] & _NAME.has(tokens.lower[mentions.governor[pronoun]])
    is_named &= mentions.function[mentions.container[pronoun]] == Function.SUBJECT
    factors[is_named & (kind == Kind.NAME)] *= _UNLIKELY
    factors[_mark_superseded(discourse, pronoun, candidate)] *= _UNLIKELY
    if tokens.turns.dialogues:
        is_label = tokens.is_field[head] & ~discourse.derive(mark_personal_names)[candidate]
        factors[is_label] *= _IMPOSSIBLE
    if (is_they := person == Person.THEY).any():
        factors[is_they & _mark_partial_links(discourse, pronoun, candidate)] *= _DOUBTFUL
    return factors


def compute_word_factors(discourse: Discourse, words: Ints) -> Floats:
    """Return the factor on a link to each of the token rows `words`, which head no mention."""
    return np.where(discourse.tokens.tag[words] == Tag.WH, _UNLIKELY, 1)


def find_coordinations(discourse: Discourse) -> Ints:
    """Return, for each of `Discourse.pronouns`, the recent "Ann and Bob" of a "they", or -1."""
    mentions, pairs = discourse.mentions, discourse.pairs
    coordinations = np.full(len(discourse.pronouns), -1)
    is_coordination = mentions.kind == Kind.COORDINATION
    if is_coordination.any():
        is_near = (pairs.sentences <= _MAX_COORDINATION_DISTANCE) & pairs.is_admitted
        is_near &= mentions.person[pairs.pronoun] == Person.THEY
        is_salient = discourse.derive(mark_agents) | (mentions.function == Function.SUBJECT)
        is_near &= (is_coordination & is_salient)[pairs.candidate]
        coordinations[pairs.owner[is_near]] = pairs.candidate[is_near]
    return coordinations


def find_cataphors(discourse: Discourse) -> tuple[Ints, Ints]:
    """Return the mention rows of each pair such as in "Before *she* left, *Julia* locked up"."""
    tokens, mentions, pairs = discourse.tokens, discourse.mentions, discourse.pairs
    rows = (pairs.is_cataphoric & pairs.agrees & ~pairs.is_disjoint).nonzero()[0]
    pronoun, candidate = pairs.pronoun[rows], pairs.candidate[rows]
    clause = mentions.clause[pronoun]
    is_pair = (tokens.dep[clause] == Dep.ADVCL) & (mentions.person[pronoun] != Person.IT)
    is_pair &= tokens.subject[tokens.head[clause]] == mentions.head[candidate]
    is_pair &= (mentions.function[pronoun] == Function.SUBJECT) & ~discourse.derive(mark_conjuncts)[
        candidate
    ]
    return pronoun[is_pair], candidate[is_pair]


def _mark_partitives(discourse: Discourse, pronoun: Ints, candidate: Ints) -> Bools:
    """Mark each link such as that from "their" to "some of their songs"."""
    mentions = discourse.mentions
    phrase = mentions.container[pronoun]
    is_complement = _OF.has(discourse.tokens.lower[mentions.preposition[phrase]])
    is_complement &= (phrase >= 0) & (mentions.preposition[phrase] >= 0)
    return is_complement & (mentions.container[phrase] == candidate)


def _mark_partial_links(discourse: Discourse, pronoun: Ints, candidate: Ints) -> Bools:
    """Mark each link from "they" to one particular person, when others are mentioned beside it."""
    mentions, is_one = discourse.mentions, discourse.derive(mark_individuals)
    is_part = discourse.derive(mark_parts)
    part_counts = is_part.cumsum() - is_part
    sentence_start = mentions.sentence.searchsorted(mentions.sentence[candidate])
    return is_one[candidate] & (part_counts[pronoun] - part_counts[sentence_start] > 1)


def _mark_superseded(discourse: Discourse, pronoun: Ints, candidate: Ints) -> Bools:
    """Mark each link of a "he" or "she" that passes over a new subject in the sentence before."""
    tokens, mentions = discourse.tokens, discourse.mentions
    is_main = (mentions.function == Function.SUBJECT) & (
        tokens.head[mentions.clause] == mentions.clause
    )
    is_new = mentions.is_nominal & (discourse.derive(cluster_by_surface_form) == mentions.rows)
    rows = (is_main & is_new & discourse.derive(mark_agents)).nonzero()[0]
    subjects = scatter(len(tokens) + 1, mentions.sentence[rows] + 1, rows)
    subject, person = subjects[mentions.sentence[pronoun]], mentions.person[pronoun]
    is_rival = (subject >= 0) & is_main[pronoun] & (person <= Person.SHE)
    is_rival &= (discourse.agreement.pronouns[subject] >> person) & 1 > 0
    return is_rival & (mentions.sentence[candidate] < mentions.sentence[subject])

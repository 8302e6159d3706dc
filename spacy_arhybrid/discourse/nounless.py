"""An "it", "this" or "that" that has a meaning, but no noun for an antecedent.

An identifying one introduces its predicate: "The phone rang. It was my sister." A clausal one
stands for an event or a fact: "The board moved the meeting. It annoyed everyone." The evidence is
the construction and the classes of its words.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..codes import WordSet
from .agreement import Animacy
from .labels import Dep, Tag
from .lexicon import NounClass
from .mentions import Function, Kind, ParsedMentions
from .pleonastic import can_be_pleonastic
from .table import Discourse
from .tokens import Tokens
from .word_classes import IS_ATTITUDE_VERB, IS_EMOTION_VERB, IS_EVENTIVE

# The odds of any noun antecedent are multiplied by one of these.
_RULED_OUT, _UNLIKELY, _DOUBTFUL = 0.005, 0.05, 0.25

_BE = WordSet("be 's ’s")
_DEFINITE_ARTICLE = WordSet("the")
_OF = WordSet("of")
_ABOUT = WordSet("about")
_ALL = WordSet("all")
_DO = WordSet("do")
_EVENT_VERBS = WordSet("happen occur")
_CAUSAL_VERBS = WordSet("cause lead result trigger spark prompt")
_CAUSATIVES = WordSet("make leave")
# Verbs that take a fact as their subject and a clause as their object.
_ENTAILING_VERBS = WordSet("mean prove explain imply")
# WordNet's most common sense of these is of another class.
_EXPERIENCER_VERBS = WordSet("surprise upset amaze astonish puzzle confuse amuse impress stun")
_INDEFINITE_PERSONS = WordSet("everyone everybody nobody someone somebody anyone anybody people")


def compute_noun_factors(discourse: Discourse) -> Floats:
    """Return, by mention, the factor on the odds that it has a noun for an antecedent."""
    tokens, mentions, agreement = discourse.tokens, discourse.mentions, discourse.agreement
    factors = np.ones(len(mentions))
    is_demonstrative = (mentions.kind == Kind.DEMONSTRATIVE) & ~agreement.is_plural
    rows = (can_be_pleonastic(mentions) | is_demonstrative).nonzero()[0]
    if not len(rows):
        return factors
    is_person = (agreement.animacy == Animacy.PERSON) | ~mentions.is_nominal
    is_person |= _INDEFINITE_PERSONS.has(tokens.lower[mentions.head])
    # Index -1 stands for a missing argument.
    is_person = np.append(is_person & ~can_be_pleonastic(mentions), False)
    factors[rows] = np.minimum(
        _weigh_predicates(tokens, mentions, rows, is_person),
        _weigh_verbs(tokens, mentions, rows, is_person),
    )
    return factors


def _weigh_predicates(
    tokens: Tokens, mentions: ParsedMentions, rows: Ints, is_person: Bools
) -> Floats:
    """Return the factor of each of `rows` that is the subject of "be" and a noun phrase."""
    verb = mentions.governor[rows]
    word = tokens.get_child(Dep.ATTR)[verb]
    predicate = mentions.map_heads_to_mentions(tokens)[word]
    is_copular = (mentions.function[rows] == Function.SUBJECT) & _BE.has(tokens.lemma[verb])
    is_copular &= predicate >= 0
    if not is_copular.any():
        return np.ones(len(rows))
    # "It is Anna's" tells who owns a thing.
    is_copular &= (tokens.tag[mentions.last[predicate]] != Tag.POS) & ~mentions.is_possessive[
        predicate
    ]
    is_name = mentions.kind[predicate] == Kind.NAME
    determiner, possessor = tokens.get_child(Dep.DET)[word], tokens.get_child(Dep.POSS)[word]
    has_adjective = tokens.get_child(Dep.AMOD)[word] >= 0
    # A thing can be "the largest employer" or "a member of the union", but not "my sister".
    is_role = has_adjective | _OF.has(tokens.lower[tokens.get_neighbors(word, 1)])
    is_role &= (tokens.lexicon.gender[tokens.word[word]] == 0) & (possessor < 0) & ~is_name
    # "It was the wind" names a cause, and "it is the best tool" describes a thing.
    is_bare = ~has_adjective & (mentions.last[predicate] == word)
    is_definite = (determiner >= 0) & _DEFINITE_ARTICLE.has(tokens.lower[determiner])
    noun_class = tokens.lexicon.noun_class[tokens.word[word]]
    is_time = noun_class == NounClass.TIME
    is_indefinite_role = (determiner >= 0) & ~is_definite & (tokens.tag[verb] == Tag.VBZ)
    factors = np.select(
        [
            is_person[predicate] & ~is_role & ~is_indefinite_role,
            is_bare & (is_definite | (is_name | is_time) & (determiner < 0)),
            IS_EVENTIVE[noun_class] & ~is_name & (tokens.tag[verb] == Tag.VBD),
        ],
        [_RULED_OUT, _UNLIKELY, _DOUBTFUL],
        1,
    )
    return np.where(is_copular, factors, 1)


def _weigh_verbs(tokens: Tokens, mentions: ParsedMentions, rows: Ints, is_person: Bools) -> Floats:
    """Return the factor of each of `rows` whose verb selects an event or a fact."""
    verb, function = mentions.governor[rows], mentions.function[rows]
    lemma, verb_class = tokens.lemma[verb], tokens.lexicon.verb_class[tokens.word[verb]]
    is_subject = (function == Function.SUBJECT) & (tokens.dep[mentions.head[rows]] == Dep.NSUBJ)
    at_head, complement = mentions.map_heads_to_mentions(tokens), tokens.get_child(Dep.CCOMP)[verb]
    has_experiencer = is_person[at_head[tokens.get_child(Dep.DOBJ)[verb]]]
    is_emotion = (IS_EMOTION_VERB[verb_class] | _EXPERIENCER_VERBS.has(lemma)) & has_experiencer
    # "It made her angry."
    is_caused = _CAUSATIVES.has(lemma) & (complement >= 0)
    is_emotion |= is_caused & is_person[at_head[tokens.subject[complement]]]
    is_entailment = _ENTAILING_VERBS.has(lemma) & (complement > verb)
    # "It caused a fire" tells of an event, and "it causes fever" of a thing.
    is_event = _EVENT_VERBS.has(lemma) | _CAUSAL_VERBS.has(lemma) & (tokens.tag[verb] == Tag.VBD)
    preposition = mentions.preposition[rows]
    is_matter = (preposition >= 0) & _ABOUT.has(tokens.lower[preposition])
    is_action = (function == Function.OBJECT) & _DO.has(lemma)
    following = tokens.get_neighbors(mentions.head[rows], 1)
    is_whole = _ALL.has(tokens.lower[following]) & (tokens.head[following] <= following)
    return np.select(
        [
            is_action | is_subject & (is_emotion | is_entailment),
            is_subject & is_event | is_matter & IS_ATTITUDE_VERB[verb_class] | is_whole,
        ],
        [_UNLIKELY, _DOUBTFUL],
        1,
    )

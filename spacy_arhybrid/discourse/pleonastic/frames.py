"""Pleonastic "it": the frames of Lappin & Leass (1994), and weather, time and clefts."""

import numpy as np

from ...arrays import Bools, Ints
from ...codes import WordSet, build_lookup_mask
from ..labels import Dep, Entity, Tag
from ..mentions import Function, ParsedMentions, Person
from ..tokens import Tokens


class Frame:
    """The construction around an "it". The first three are not taken to be pleonastic."""

    NONE, TOUGH, PREDICATE_AND_ADVERBIAL = range(3)
    EXTRAPOSED, MODAL_ADJECTIVE, COGNITIVE, RAISING, OBJECT, TIME, WEATHER, CLEFT = range(3, 11)
    EXPLETIVE = 11


IS_PLEONASTIC = build_lookup_mask(*range(Frame.EXTRAPOSED, Frame.EXPLETIVE + 1))

_MODAL_ADJECTIVES = WordSet(
    """advisable certain convenient desirable difficult easy economical good important legal likely
    necessary possible sufficient useful inadvisable uncertain inconvenient undesirable uneconomical
    unimportant illegal unlikely unnecessary impossible insufficient useless easier easiest better
    best bad worse hard harder clear obvious true essential worth safe wise"""
)
_COGNITIVE_VERBS = WordSet(
    """anticipate assume believe expect know recommend think say note hope estimate suggest report
    argue decide find show suppose understand agree announce"""
)
_RAISING_VERBS = WordSet("seem appear mean follow happen turn occur matter")
_LOOK_VERBS = WordSet("look sound feel seem appear")
_AS_IF = WordSet("like if though")
_OBJECT_VERBS = WordSet("make find think consider deem")
_COST_VERBS = WordSet("take cost help pay hurt")
_COPULAS = WordSet("be 's ’s become get seem remain feel grow")
_WEATHER_VERBS = WordSet(
    """rain snow hail hailed drizzle drizzled drizzles drizzling sleet sleeted sleeting thunder
    thundered thundering"""
)
_WEATHER = WordSet(
    """rainy raining snowing drizzling hailing sleeting thundering sunny windy cloudy foggy stormy
    snowy dark late early noon midnight morning evening night dusk dawn o'clock winter summer autumn
    monday tuesday wednesday thursday friday saturday sunday"""
)
_TIME = WordSet("time thanks am pm a.m. p.m.")
_TEMPERATURES = WordSet("cold chilly cool freezing hot warm humid wet")
_OUTDOORS = WordSet("outside out today tonight here there")
_CLEFT_WORDS = WordSet("who that whom")
_WHO = WordSet("who whom")
_DEGREE_WORDS = WordSet("too enough")
_SO = WordSet("so")
_CONTROL_ADJECTIVES = WordSet("able unable ready willing due about bound supposed meant free")
_COMPLEMENTISERS = WordSet("that whether for how why what")


def can_be_pleonastic(mentions: ParsedMentions) -> Bools:
    """Return whether each mention is a plain "it", the only pronoun that can be pleonastic."""
    return (mentions.person == Person.IT) & ~mentions.is_possessive & ~mentions.is_reflexive


def find_frames(tokens: Tokens, mentions: ParsedMentions) -> Ints:
    """Return the `Frame` of each mention."""
    frames = np.zeros(len(mentions), dtype=np.intp)
    rows = can_be_pleonastic(mentions).nonzero()[0]
    if not len(rows):
        return frames
    it, lower, get_child = mentions.head[rows], tokens.lower, tokens.get_child
    verb = tokens.head[it]
    lemma = tokens.lemma[verb]
    is_subject = mentions.function[rows] == Function.SUBJECT
    is_copula = is_subject & _COPULAS.has(lemma)
    noun = get_child(Dep.ATTR)[verb]
    adjective: Ints = np.maximum(get_child(Dep.ACOMP)[verb], get_child(Dep.OPRD)[verb])
    predicate = np.maximum(adjective, noun)
    has_predicate = predicate >= 0
    # In "makes it easy to see", spaCy takes "it" for the subject of the adjective.
    is_small_clause = _OBJECT_VERBS.has(tokens.lemma[tokens.head[verb]])
    is_small_clause &= tokens.tag[verb] == Tag.JJ
    predicate = np.where(has_predicate, predicate, verb)

    def find_following_child(*deps: int) -> Ints:
        child_row = np.max(
            [get_child(dep)[host] for dep in deps for host in (verb, predicate)], axis=0
        )
        return np.where(child_row > verb, child_row, -1)

    complement = find_following_child(Dep.CCOMP, Dep.XCOMP, Dep.CSUBJ)
    adverbial = find_following_child(Dep.ADVCL)
    opener = tokens.subtrees.first[adverbial] % len(tokens)
    is_marked = _COMPLEMENTISERS.has(lower[opener]) | (tokens.tag[opener] == Tag.TO)
    clause = np.where(complement >= 0, complement, np.where(is_marked, adverbial, -1))
    has_clause = clause >= 0
    is_infinitive = (tokens.tag[clause] == Tag.VB) & (get_child(Dep.NSUBJ)[clause] < 0)
    has_that_clause = has_clause & ~is_infinitive & (tokens.dep[clause] != Dep.XCOMP)
    # "It is easy to clean": the infinitive lacks its object, because "it" is that object.
    is_tough = has_clause & is_infinitive & (tokens.subtrees.last[clause] == clause)
    # "It is too big to fit", "so big that it fell", "able to fit": the adjective describes "it".
    degree = get_child(Dep.ADVMOD)[predicate]
    is_graded = _DEGREE_WORDS.has(lower[degree]) | _SO.has(lower[degree]) & has_that_clause
    is_modal = _MODAL_ADJECTIVES.has(lower[predicate])
    describes = (degree >= 0) & is_graded & ~is_modal | _CONTROL_ADJECTIVES.has(lower[predicate])
    # "It helps to rest" against "it helps them rest".
    is_cost = _COST_VERBS.has(lemma) & has_clause
    is_cost &= (get_child(Dep.NSUBJ)[clause] < 0) | (get_child(Dep.MARK)[clause] >= 0)
    relative = get_child(Dep.RELCL)[predicate]
    relativiser = lower[tokens.subtrees.first[relative] % len(tokens)]
    has_cleft_word = _CLEFT_WORDS.has(relativiser)
    # "It is a tool that cuts" describes a thing, but "it was the baker who called" cannot.
    is_focus = (get_child(Dep.DET)[predicate] < 0) | (tokens.tag[predicate] == Tag.NNP)
    is_focus |= _WHO.has(relativiser)
    is_extraposed = is_copula & has_predicate & has_clause
    is_like = _AS_IF.has(lower[tokens.get_neighbors(verb, 1)])
    is_like |= _AS_IF.has(lower[tokens.get_neighbors(verb, 2)])
    is_time = (tokens.tag[predicate] == Tag.CD) & (tokens.entity_type[predicate] == Entity.TIME)
    is_time |= _TIME.has(lower[predicate])
    is_outdoors = _TEMPERATURES.has(lower[predicate])
    is_outdoors &= _OUTDOORS.has(lower[tokens.get_neighbors(predicate, 1)])

    conditions = {
        Frame.PREDICATE_AND_ADVERBIAL: is_copula & has_predicate & (adverbial >= 0),
        Frame.EXTRAPOSED: is_extraposed | is_subject & is_cost,
        Frame.MODAL_ADJECTIVE: is_extraposed & is_modal,
        Frame.TOUGH: is_extraposed & (is_tough | describes),
        Frame.COGNITIVE: (tokens.dep[it] != Dep.NSUBJ)
        & (is_subject & _COGNITIVE_VERBS.has(lemma) & has_that_clause),
        Frame.RAISING: is_subject & _RAISING_VERBS.has(lemma) & has_that_clause
        | is_subject & _LOOK_VERBS.has(lemma) & is_like & (adverbial >= 0),
        Frame.OBJECT: (is_small_clause | ~is_subject & has_predicate & _OBJECT_VERBS.has(lemma))
        & (has_clause & ~is_tough),
        Frame.TIME: is_copula & is_time & (get_child(Dep.DET)[predicate] < 0),
        Frame.WEATHER: is_subject & _WEATHER_VERBS.has(lemma)
        | is_copula & (_WEATHER.has(lower[predicate]) | is_outdoors),
        Frame.CLEFT: is_copula & (noun >= 0) & (relative >= 0) & has_cleft_word & is_focus,
        Frame.EXPLETIVE: tokens.dep[it] == Dep.EXPL,
    }
    for frame, condition in conditions.items():
        frames[rows[condition]] = frame
    return frames

"""Tells a generic "you", which means anyone, from the one that means the addressee."""

import numpy as np

from ...arrays import Bools, Ints, build_mask
from ...codes import WordSet
from ..labels import Dep, Tag
from ..mentions import Function, Person
from ..table import Discourse
from .candidates import get_vocatives

_QUESTION_MARKS = WordSet("? ?! !? ??")
_HABITUAL = WordSet("usually generally typically normally nowadays commonly traditionally")
_NEVER, _KNOWING = WordSet("never"), WordSet("know tell")
_KNOW, _WHEN = WordSet("know"), WordSet("when whenever once")
_CONDITIONS = WordSet("if unless")
_FRONTED = WordSet("in at on as with without")
_POLITE = WordSet("thank thanks please sorry")
_PLURAL = WordSet("guys all both two people ladies")
_ABILITY = WordSet("can ca")
_NECESSITY = WordSet("have need got must gotta")
_PRESENT_TAGS = Tag.VBP, Tag.VB, Tag.VBZ


def mark_questions(discourse: Discourse) -> Bools:
    """Return, by mention, whether its sentence has a question mark."""
    return _mark_sentences(discourse, _QUESTION_MARKS.has(discourse.tokens.lower).nonzero()[0])


def compute_genericity_features(discourse: Discourse) -> dict[str, Bools]:
    """Return columns over mentions. They describe the clause and sentence of each "you"."""
    tokens, mentions = discourse.tokens, discourse.mentions
    lower, tag, verb = tokens.lower, tokens.tag, mentions.clause
    auxiliary, following = tokens.get_child(Dep.AUX)[verb], tokens.get_neighbors(mentions.head, 1)
    is_subject, has_auxiliary = mentions.function == Function.SUBJECT, auxiliary >= 0
    is_present = np.isin(tag[verb], _PRESENT_TAGS)
    is_able = has_auxiliary & _ABILITY.has(lower[auxiliary])
    has_modal = has_auxiliary & (tag[auxiliary] == Tag.MD)
    is_timeless = is_present & (is_able | ~has_modal)

    def mark_clauses(words: WordSet) -> Bools:
        return build_mask(len(tokens), tokens.clause[words.has(lower)])[verb]

    opener = tokens.sentence.searchsorted(mentions.sentence)
    after_verb = tokens.get_neighbors(verb, 1)
    is_filler = is_subject & _KNOW.has(lower[following]) & (following == verb) & ~has_auxiliary
    is_filler &= (after_verb == verb) | (tag[after_verb] >= Tag.COMMA)
    return {
        "subject": is_subject,
        "possessor": mentions.function == Function.POSSESSOR,
        "question": discourse.derive(mark_questions),
        "vocative": _mark_sentences(discourse, mentions.head[discourse.derive(get_vocatives)]),
        "beside I": _mark_sentences(discourse, mentions.head[mentions.person == Person.I]),
        "polite": _mark_sentences(discourse, _POLITE.has(lower).nonzero()[0]),
        "plural": _PLURAL.has(lower[following]),
        "past": (tag[verb] == Tag.VBD) | (tag[verb] == Tag.VBN),
        "timeless": is_subject & is_timeless,
        "ability": is_subject & is_able,
        "necessity": is_subject & is_present & _NECESSITY.has(lower[verb]),
        "condition": is_present & mark_clauses(_CONDITIONS),
        "when": is_subject & is_timeless & mark_clauses(_WHEN),
        "habitual": is_timeless & mark_clauses(_HABITUAL),
        "never know": is_subject & is_timeless & mark_clauses(_NEVER) & _KNOWING.has(lower[verb]),
        "setting": is_subject & is_timeless & _FRONTED.has(lower[opener]),
        "filler": is_filler,
    }


def mark_generic_you(discourse: Discourse) -> Bools:
    """Mark each "you" in a general statement, and the filler "you know".

    A general statement has a cue, such as "usually" or "In Sweden", and nothing that ties it to
    the conversation, such as a question, a vocative, "I" or "please".
    """
    mentions, features = discourse.mentions, discourse.derive(compute_genericity_features)
    is_you = mentions.person == Person.YOU
    has_cue = features["habitual"] | features["never know"] | features["setting"]
    # "When you age, you slow down", but not "Call when you land".
    is_main = is_you & features["timeless"] & ~features["when"] & ~features["filler"]
    has_cue |= features["when"] & _mark_sentences(discourse, mentions.head[is_main])
    is_general = _mark_sentences(discourse, mentions.head[is_you & has_cue])
    for name in ("question", "vocative", "beside I", "polite"):
        is_general &= ~features[name]
    return is_you & (is_general | features["filler"])


def _mark_sentences(discourse: Discourse, token_rows: Ints) -> Bools:
    """Return, by mention, whether its sentence has one of `token_rows`."""
    sentence = discourse.tokens.sentence
    return build_mask(sentence[-1] + 1, sentence[token_rows])[discourse.mentions.sentence]

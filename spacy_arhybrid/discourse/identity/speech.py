"""Finds the speaker of each quotation."""

import numpy as np

from ...arrays import Bools, Ints, mark_run_starts
from ...codes import WordSet
from ..mentions import Function
from ..table import Discourse

_SPEECH_VERBS = WordSet(
    """say ask reply answer cry exclaim add continue tell whisper shout call murmur mutter remark
    observe explain write state note declare insist return respond repeat begin think demand argue
    announce suggest recall admit claim inquire enquire protest yell sigh laugh comment warn"""
)
# How many tokens may lie between a quotation and the subject of its attribution.
_MAX_DISTANCE_AFTER = 6
_MAX_DISTANCE_BEFORE = 25


def mark_speech_subjects(discourse: Discourse) -> Bools:
    """Return whether each mention is the subject of a speech verb, as in "said Rachel" too."""
    tokens, mentions = discourse.tokens, discourse.mentions
    is_inverted = (mentions.first == mentions.governor + 1) & (discourse.subject < 0)
    is_subject = (mentions.function == Function.SUBJECT) | is_inverted
    return (
        is_subject & _SPEECH_VERBS.has(tokens.lemma[mentions.governor]) & (mentions.governor >= 0)
    )


def find_speakers(discourse: Discourse) -> Ints:
    """Return the mention row of the stated speaker of each mention's quotation, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    quotation = tokens.quotation[mentions.head]
    sources = (discourse.derive(mark_speech_subjects) & (quotation < 0)).nonzero()[0]
    quoted = (quotation >= 0).nonzero()[0]
    speaker = np.full(len(mentions), -1)
    if not len(sources) or not len(quoted):
        return speaker
    boundaries = np.append(mark_run_starts(tokens.quotation).nonzero()[0], len(tokens))
    opening = quotation[quoted]
    closing = boundaries[boundaries.searchsorted(mentions.head[quoted], side="right")]
    source_index = sources.searchsorted(quoted)
    before = sources[np.maximum(source_index - 1, 0)]
    after = sources[np.minimum(source_index, len(sources) - 1)]
    paragraph = tokens.paragraph[mentions.head]
    is_before = (before < quoted) & (paragraph[before] == paragraph[quoted])
    # Past another quotation, an attribution is that one's.
    previous_end = boundaries[boundaries.searchsorted(opening) - 1]
    is_before &= mentions.head[before] >= np.maximum(previous_end, opening - _MAX_DISTANCE_BEFORE)
    is_after = (after > quoted) & (paragraph[after] == paragraph[quoted])
    is_after &= mentions.first[after] - closing <= _MAX_DISTANCE_AFTER
    speaker[quoted] = np.where(is_after, after, np.where(is_before, before, -1))
    return speaker

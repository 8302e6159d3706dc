"""Pairs each name, noun and "I", "you" or "we" with the earlier mentions that it might repeat."""

import numpy as np

from ...arrays import Bools, Ints, combine_keys, find_previous_rows
from ..labels import IS_PROPER
from ..lexicon import Gender
from ..mentions import Kind, Person
from ..table import Discourse
from .entities import find_head_matches
from .kinds import build_category_pairs
from .speech import find_speakers, mark_speech_subjects

_MAX_ACRONYM_LENGTH = 6


def find_acronym_sources(discourse: Discourse) -> Ints:
    """Return the row of the latest earlier mention that each acronym abbreviates, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    head, sources = mentions.head, np.full(len(mentions), -1)
    length = tokens.end[head] - tokens.start[head]
    is_acronym = tokens.is_upper[head] & mentions.is_nominal & (length >= 2)
    is_acronym &= length <= _MAX_ACRONYM_LENGTH + 2
    if not is_acronym.any():
        return sources
    capitals = (tokens.has_capital & IS_PROPER[tokens.tag]).nonzero()[0]
    low = capitals.searchsorted(discourse.names.first)
    high = capitals.searchsorted(mentions.last, "right")
    is_long = (mentions.kind == Kind.NAME) & (high - low >= 2) & ~is_acronym
    is_long &= np.isin(mentions.doc, mentions.doc[is_acronym])

    def get_token_text(row: int) -> str:
        return discourse.docs[tokens.doc[row]][tokens.index[row]].text

    latest: dict[tuple[int, str], int] = {}
    for row in (is_long | is_acronym).nonzero()[0].tolist():
        if is_acronym[row]:
            sources[row] = latest.get(
                (mentions.doc[row], get_token_text(head[row]).replace(".", "")), -1
            )
        else:
            words = capitals[low[row] : min(high[row], low[row] + _MAX_ACRONYM_LENGTH)].tolist()
            initials = "".join(get_token_text(word)[0] for word in words)
            for end in range(2, len(initials) + 1):
                latest[mentions.doc[row], initials[:end]] = row
    return sources


def build_nominal_pairs(discourse: Discourse) -> tuple[Ints, Ints]:
    """Return the sorted mention rows of anaphors and of a bounded number of candidates each.

    A name or noun looks back to names and nouns. "I", "you" and "we" look back to each other, and
    to whoever is speaking. So these links and those of "he" or "it" never form a cycle.
    """
    tokens, mentions = discourse.tokens, discourse.mentions
    kind, doc, rows = mentions.kind, mentions.doc, mentions.rows
    is_nominal, is_participant = mentions.is_nominal, kind == Kind.PARTICIPANT
    if len(mentions) < 2:
        return rows[:0], rows[:0]
    pair_blocks = [discourse.derive(build_category_pairs)]

    def add_predecessors(anaphors: Bools, previous: Ints, steps: int) -> None:
        anaphor: Ints = anaphors.nonzero()[0]
        candidate = anaphor
        for _ in range(steps):
            candidate = previous[candidate]
            anaphor, candidate = anaphor[candidate >= 0], candidate[candidate >= 0]
            if not len(anaphor):
                return
            pair_blocks.append((anaphor, candidate))

    is_name, is_phrase = kind == Kind.NAME, is_nominal & (kind != Kind.DEMONSTRATIVE)
    add_predecessors(is_phrase, discourse.derive(find_head_matches), 4)
    add_predecessors(
        is_phrase, find_previous_rows(combine_keys(discourse.derive(hash_mention_words), doc)), 1
    )
    if is_name.sum() > 1:
        names = discourse.names
        add_predecessors(is_name, find_previous_rows(names.entity), 2)
        add_predecessors(
            is_name, find_previous_rows(combine_keys(tokens.lower[names.given], doc)), 1
        )
        add_predecessors(is_name, discourse.derive(find_acronym_sources), 1)

    if is_participant.any():
        add_predecessors(is_participant, find_previous_rows(combine_keys(mentions.person, doc)), 5)
        is_single = is_participant & (mentions.person != Person.WE)
        pair_blocks.append(mentions.pair_with_nearest_earlier(is_single, is_single, 5))
        is_quoted = tokens.quotation[mentions.head] >= 0
        if is_quoted.any():
            speaking = discourse.derive(mark_speech_subjects)
            pair_blocks.append(
                mentions.pair_with_nearest_earlier(is_single & is_quoted, speaking, 3)
            )
            add_predecessors(
                is_participant, find_previous_rows(combine_keys(mentions.person, doc, is_quoted)), 1
            )
            speaker = discourse.derive(find_speakers)
            spoken = rows[is_participant & (speaker >= 0)]
            is_earlier = (kind[speaker[spoken]] != Kind.PARTICIPANT) | (speaker[spoken] < spoken)
            pair_blocks.append((spoken[is_earlier], speaker[spoken[is_earlier]]))

    anaphor, candidate = (np.concatenate(column) for column in zip(*pair_blocks, strict=True))
    if not len(anaphor):
        return anaphor, candidate
    # No phrase is the same as one that it is part of, nor a woman's name the same as a man's.
    is_compatible = (mentions.last[candidate] < mentions.first[anaphor]) | is_participant[anaphor]
    is_compatible &= is_participant[anaphor] | is_nominal[candidate]
    gender = discourse.agreement.gender * is_name
    is_compatible &= gender[anaphor] * gender[candidate] != Gender.MASCULINE * Gender.FEMININE
    pair_keys = anaphor * len(rows) + candidate
    return np.divmod(np.unique(pair_keys[is_compatible]), len(rows))


def hash_mention_words(discourse: Discourse) -> Ints:
    """Return a hash of each mention's words, without a leading determiner or a possessive 's."""
    tokens, mentions = discourse.tokens, discourse.mentions
    hashes = tokens.lower * tokens.is_content
    total = hashes.cumsum()
    return total[mentions.last] - total[mentions.first] + hashes[mentions.first]

"""Features that compare the words of two mentions."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..identity.entities import classify_definiteness, cluster_by_surface_form, find_head_matches
from ..identity.kinds import resolve_category_nouns
from ..identity.repeats import find_acronym_sources, hash_mention_words
from ..identity.speech import find_speakers
from ..labels import IS_PROPER, Dep, Tag
from ..lexicon import VECTOR_LENGTH
from ..mentions import Person
from ..table import Discourse
from .features import (
    Feature,
    Features,
    bucket_counts,
    cap_counts,
    compute_head_vectors,
    cross_features,
)

# How many words on each side of the head are compared.
_OFFSETS = np.arange(1, 5)
_BLOCK_SIZE = 4096
_SIMILARITY_STEPS = VECTOR_LENGTH**2 * np.array([-0.01, 0.01, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95])


def compare_wording(discourse: Discourse, anaphor: Ints, candidate: Ints) -> Features:
    tokens, mentions, names = discourse.tokens, discourse.mentions, discourse.names
    agreement, lexicon, head = discourse.agreement, discourse.tokens.lexicon, mentions.head

    def compare_column(column: Ints) -> Bools:
        is_equal: Bools = column[anaphor] == column[candidate]
        return is_equal

    def cross_column(column: Ints | Bools, size: int) -> Feature:
        return cross_features((column[candidate], size), (column[anaphor], size))

    # Each mention's modifiers as a set of bits, one for each word's hash.
    bits = (np.uint64(1) << tokens.lemma % np.uint64(64)) * tokens.is_content
    bits[(tokens.tag == Tag.IN) | (tokens.tag == Tag.CC)] = 0
    before, after = head[:, None] - _OFFSETS, np.minimum(head[:, None] + _OFFSETS, len(tokens) - 1)
    before_bits = bits[before.clip(0)] * (before >= mentions.first[:, None])
    after_bits = bits[after] * (head[:, None] + _OFFSETS <= mentions.last[:, None])
    pre, post = np.bitwise_or.reduce(before_bits, 1), np.bitwise_or.reduce(after_bits, 1)
    special = IS_PROPER[tokens.tag] | (tokens.tag == Tag.CD)
    marks = np.bitwise_or.reduce(
        before_bits * special[before.clip(0)] | after_bits * special[after], 1
    )
    all_bits = pre | post | bits[head]

    def describe_overlap(column: Ints) -> Feature:
        """Return which side has words in `column`, which has unmatched ones, and any overlap."""
        anaphor_bits, candidate_bits = column[anaphor], column[candidate]
        adds = anaphor_bits & ~all_bits[candidate] > 0
        drops = candidate_bits & ~all_bits[anaphor] > 0
        return cross_features(
            anaphor_bits > 0, candidate_bits > 0, adds, drops, anaphor_bits & candidate_bits > 0
        )

    kind_of_determiner = discourse.derive(classify_definiteness)
    is_same_head = compare_column(tokens.lower[head])
    is_same_wording = compare_column(discourse.derive(hash_mention_words))
    match = np.where(
        is_same_wording, 3, is_same_head.astype(np.intp) + compare_column(tokens.lemma[head])
    )
    possessor = tokens.get_child(Dep.POSS)[head]
    possessor_word = np.where(possessor >= 0, tokens.lower[possessor], 0)
    speaker = discourse.derive(find_speakers)
    speaker = np.where(speaker >= 0, discourse.derive(cluster_by_surface_form)[speaker], -1)
    paragraphs = tokens.paragraph[head[anaphor]] - tokens.paragraph[head[candidate]]
    # Past two paragraphs, only the parity of the distance is kept: speakers alternate.
    turn_distance = np.where(paragraphs > 2, 3 + paragraphs % 2, paragraphs.clip(0))
    anaphor_person = mentions.person[anaphor] % Person.THEY
    candidate_person = np.maximum(mentions.person[candidate] - Person.IT, 0)
    is_nearest = discourse.derive(find_head_matches)[anaphor] == candidate
    is_acronym = discourse.derive(find_acronym_sources)[anaphor] == candidate
    word_class = lexicon.noun_class[tokens.word[head]]
    similarity = _compute_similarity(discourse.derive(compute_head_vectors), anaphor, candidate)
    following = np.append(anaphor[1:] != anaphor[:-1], True)[: len(anaphor)].nonzero()[0]
    return {
        "match": cross_features((mentions.kind[anaphor], 7), (match, 4)),
        "match and determiner": cross_features((kind_of_determiner[anaphor], 7), (match, 4)),
        "determiners": cross_column(kind_of_determiner, 7),
        "kinds": cross_column(mentions.kind, 7),
        "animacies": cross_column(agreement.animacy, 5),
        "genders": cross_column(agreement.gender, 3),
        "numbers": cross_column(agreement.is_plural, 2),
        "premodifiers": describe_overlap(pre),
        "postmodifiers": describe_overlap(post),
        "names and numbers": describe_overlap(marks),
        "head among words": describe_overlap(bits[head]),
        "possessors": (compare_column(possessor_word) & (possessor_word[anaphor] > 0), 2),
        "variant": cross_features(
            compare_column(names.entity), compare_column(tokens.lower[names.given]), is_acronym
        ),
        "classes": cross_features(
            compare_column(word_class), compare_column(tokens.entity_type[head])
        ),
        "likeness": (_SIMILARITY_STEPS.searchsorted(similarity), len(_SIMILARITY_STEPS) + 1),
        "nearest": cross_features(
            is_nearest, discourse.derive(resolve_category_nouns)[anaphor] == candidate
        ),
        "turns": cross_features((turn_distance, 5), (candidate_person, 5), (anaphor_person, 4)),
        "speakers": cross_features(
            speaker[anaphor] >= 0, speaker[candidate] >= 0, compare_column(speaker)
        ),
        "mentions between": bucket_counts(abs(anaphor - candidate)),
        "rank": cap_counts(
            following[anaphor[following].searchsorted(anaphor)] - np.arange(len(anaphor)), 8
        ),
    }


def _compute_similarity(vectors: Floats, anaphor: Ints, candidate: Ints) -> Floats:
    """Return the dot product of each pair's `vectors`, in blocks to bound memory."""
    similarity = np.zeros(len(anaphor), dtype=np.float32)
    for start in range(0, len(anaphor), _BLOCK_SIZE):
        rows = slice(start, start + _BLOCK_SIZE)
        similarity[rows] = np.einsum("ij,ij->i", vectors[anaphor[rows]], vectors[candidate[rows]])
    return similarity

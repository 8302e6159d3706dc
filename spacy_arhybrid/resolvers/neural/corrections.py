"""Applies `resolvers.corrections` to the options of the neural model's candidates."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Bools, Floats, Ints, build_mask, scatter
from ...discourse import Discourse, Kind
from ...discourse.alignment import index_by_head
from ...discourse.nounless import compute_noun_factors
from ...discourse.plausibility import find_cataphors
from ..corrections import (
    LinkProbabilities,
    correct_probabilities,
    find_preferred_mentions,
)
from .constraints import Options

# The probability that a pronoun with no earlier antecedent stands for the main clause's subject.
_CATAPHORA_SHARE = 0.85


def mark_preferred_words(discourse: Discourse) -> Bools:
    """Return, by token, whether it heads a mention that must be among the candidates."""
    if not len(discourse.pronouns):
        return np.zeros(len(discourse.tokens), dtype=bool)
    rows = np.concatenate(find_preferred_mentions(discourse))
    return build_mask(len(discourse.tokens), discourse.head_words[rows[rows >= 0]])


def correct_options(
    discourse: Discourse, words: Ints, antecedents: Iterable[Options], empty: Floats
) -> list[Options]:
    """Return each candidate's options after the corrections.

    By candidate, `words` holds its token row, and `empty` the probability that it is no mention.
    """
    options, rows = list(antecedents), index_by_head(discourse)[words]
    # By mention, its index among the candidates. Row -1 stands for no mention.
    indices = scatter(len(discourse.mentions) + 1, rows, np.arange(len(words)))
    indices[-1] = -1
    demonstratives = (discourse.mentions.kind == Kind.DEMONSTRATIVE) & (indices[:-1] >= 0)
    for row in demonstratives.nonzero()[0].tolist():
        factor, index = discourse.derive(compute_noun_factors)[row], indices[row]
        options[index] = [(a, p * factor if rows[a] >= 0 else p) for a, p in options[index]]
    if not len(discourse.pronouns):
        return options

    cataphors, subjects = indices[np.array(find_cataphors(discourse))].tolist()
    for pronoun, subject in zip(cataphors, subjects, strict=True):
        if 0 <= pronoun < subject:
            _prefer_cataphor(options, pronoun, subject)
    anaphors = indices[discourse.pronouns].tolist()
    preferred = indices[np.array(find_preferred_mentions(discourse))].T.tolist()
    links = [
        (owner, antecedent, probability)
        for owner, anaphor in enumerate(anaphors)
        if anaphor >= 0
        for antecedent, probability in (
            {a: 0.0 for a in preferred[owner] if 0 <= a < anaphor} | dict(options[anaphor])
        ).items()
    ]
    if not links:
        return options
    owner, antecedent, probabilities = map(np.array, zip(*links, strict=True))
    remainder = (1 - np.bincount(owner, probabilities, len(anaphors))).clip(0)
    none = remainder * (1 - empty[anaphors]), remainder * empty[anaphors]
    given = LinkProbabilities(owner, rows[antecedent], words[antecedent], probabilities, *none)
    corrected: dict[int, Options] = {}
    values = correct_probabilities(discourse, given).links.tolist()
    for (index, candidate, _), probability in zip(links, values, strict=True):
        corrected.setdefault(anaphors[index], []).append((candidate, probability))
    return [corrected.get(index, unchanged) for index, unchanged in enumerate(options)]


def _prefer_cataphor(options: list[Options], pronoun: int, subject: int) -> None:
    """Raise the probability of the link from `subject` back to `pronoun`, if both lack another."""
    remainder, pronoun_remainder = (1 - sum(p for _, p in options[i]) for i in (subject, pronoun))
    probabilities = dict(options[subject])
    gain = _CATAPHORA_SHARE * remainder * pronoun_remainder
    options[subject] = [*(probabilities | {pronoun: probabilities.get(pronoun, 0) + gain}).items()]

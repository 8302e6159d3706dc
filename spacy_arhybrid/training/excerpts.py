"""Short excerpts of long documents, as additional training data.

Users often resolve a sentence or two at a time. In the corpora, a pronoun with one near candidate
mostly has its antecedent further back, so a model of them alone is underconfident on short texts.
"""

from dataclasses import replace

import numpy as np

from ..annotation import Annotation
from ..arrays import mark_run_starts
from ..discourse import Discourse
from ..resolvers.supervision import LabeledDiscourse, Supervision, label_discourse

_MAX_SENTENCE_COUNT = 3
_MAX_TOKEN_COUNT = 70
# The probability of keeping an excerpt that separates a pronoun from its antecedent.
_TRUNCATED_RATE = 0.1


def cut_excerpts(example: LabeledDiscourse, seed: int) -> LabeledDiscourse:
    """Return runs of a few sentences that hold a pronoun and, nearly always, its antecedent."""
    discourse, random = example.discourse, np.random.default_rng(seed)
    tokens, mentions = discourse.tokens, discourse.mentions
    starts = np.append(mark_run_starts(tokens.sentence).nonzero()[0], len(tokens))
    is_pronoun = np.isin(mentions.rows, discourse.pronouns) & example.is_labeled
    docs, golds, sources = [], [], []
    sentence = 0
    while sentence < len(starts) - 1:
        end = min(sentence + int(random.integers(1, _MAX_SENTENCE_COUNT + 1)), len(starts) - 1)
        first, last = starts[sentence], starts[end] - 1
        rows = np.arange(*mentions.sentence.searchsorted([sentence, end]))
        pronouns, source = rows[is_pronoun[rows]], tokens.doc[first]
        named_entities = example.entity[
            rows[mentions.is_nominal[rows] & (rows < pronouns.max(initial=0))]
        ]
        has_antecedents = np.isin(
            example.entity[pronouns[example.is_named[pronouns]]], named_entities
        ).all()
        is_short = source == tokens.doc[last] and last - first < _MAX_TOKEN_COUNT
        is_useful = example.is_named[pronouns].any() and (
            has_antecedents or random.random() < _TRUNCATED_RATE
        )
        if not (is_short and is_useful):
            sentence += 1
            continue
        clusters: dict[int, list[tuple[int, int]]] = {}
        for row in rows[example.entity[rows] >= 0]:
            offsets = mentions.start[row], mentions.end[row]
            clusters.setdefault(example.entity[row], []).append(
                tuple(offsets - tokens.start[first])
            )
        docs.append(discourse.docs[source][tokens.index[first] : tokens.index[last] + 1].as_doc())
        golds.append(
            Supervision(
                Annotation.from_offsets(list(clusters.values())), bool(example.is_complete[rows[0]])
            )
        )
        sources.append(source)
        sentence = end
    return replace(
        label_discourse(Discourse.from_docs(docs), golds), source=np.array(sources, dtype=np.intp)
    )

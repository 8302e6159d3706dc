"""Kennedy & Boguraev (1996), "Anaphora for everyone".

Every mention gets salience from its position in the sentence. Linked mentions form a class that
sums what its members have, halved with each new sentence. A pronoun joins the most salient
class, after adjustments for cataphora, locality and parallelism; a tie goes to the nearest mention.

Departures from the paper:
- Functions, embedding and disjointness come from the parse, not from patterns over tags.
- The paper gives no salience threshold, cataphora penalty or parallelism reward. The reward is
  RAP's (Lappin & Leass 1994). The penalty, and the memory that stands in for the threshold, are
  twice RAP's: with its -175, a later subject beats the subject of the sentence before.
- Topic segments open at headings and at paragraphs that share no noun with the text before them,
  a coarse form of Hearst's segmentation.
- Reciprocals ("each other") are not resolved.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ...arrays import Ints
from ...codes import build_lookup_table
from ...discourse import Discourse, Function
from ...discourse.descriptions.indicators import Indicators
from ..base import CandidateFilter
from .base import ChosenPairs, ClassicResolver, find_coarguments, group_by_pronoun

_SENTENCE, _CONTEXT, _EXISTENTIAL, _HEAD, _ARGUMENT = 100, 50, 70, 80, 50
_CATAPHORA, _PARALLELISM = -350, 35
_BY_FUNCTION = build_lookup_table(
    {
        Function.SUBJECT: 80,
        Function.POSSESSOR: 65,
        Function.OBJECT: 50,
        Function.INDIRECT: 40,
        Function.OBLIQUE: 30,
    }
)


class KennedyBoguraev(ClassicResolver):
    window = 8
    allows_cataphora = True

    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        mentions, pairs = discourse.mentions, discourse.pairs
        rows = _bind_reflexives(discourse, rows, filters)
        candidates = pairs.candidate[rows].tolist()
        adjustments = _compute_adjustments(discourse, rows).tolist()
        doc, function = mentions.doc.tolist(), mentions.function.tolist()
        sentence = mentions.sentence.tolist()
        segment = discourse.derive(Indicators).segment.tolist()
        excluded = find_coarguments(discourse)

        # A class has the row of its first member, and the salience at its last one.
        class_of, last_member = mentions.rows.tolist(), mentions.rows.tolist()
        salience = _compute_mention_salience(discourse).tolist()
        context = [float(_CONTEXT)] * len(mentions)
        # By Doc and function of a resolved pronoun, the functions of the antecedents.
        antecedent_functions: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        chosen, explanations = [], []
        for pronoun, start, end in group_by_pronoun(discourse, rows):
            pronoun_sentence, topic = sentence[pronoun], segment[pronoun]
            disjoint = [class_of[other] for other in excluded.get(pronoun, ())]
            resolved = antecedent_functions[doc[pronoun], function[pronoun]]
            best, highest = None, float("-inf")
            for index in range(start, end):
                candidate = candidates[index]
                group = class_of[candidate]
                if group in disjoint:
                    filters[rows[index]] = CandidateFilter.BOUND
                    continue
                last = last_member[group]
                decay = 0.5 ** (pronoun_sentence - sentence[last])
                in_topic = context[group] * decay if segment[last] == topic else 0.0
                carried = salience[group] * decay
                is_parallel = (
                    sentence[candidate] == pronoun_sentence and function[candidate] in resolved
                )
                score = carried + in_topic + adjustments[index] + _PARALLELISM * is_parallel
                if score > highest or (score == highest and candidate < pronoun):
                    best, highest = (index, group, carried, in_topic, is_parallel), score
            if best is None:
                continue
            index, group, carried, in_topic, is_parallel = best
            class_of[pronoun], last_member[group] = group, pronoun
            salience[group], context[group] = carried + salience[pronoun], in_topic + _CONTEXT
            resolved.add(function[candidates[index]])
            chosen.append(index)
            explanations.append(
                _format_explanation(round(carried + in_topic), adjustments[index], is_parallel)
            )
        return rows[chosen], explanations


def _compute_mention_salience(discourse: Discourse) -> Ints:
    """Return the sum of each mention's salience factors, except that of the topic segment."""
    mentions = discourse.mentions
    role = np.where(mentions.is_existential, _EXISTENTIAL, _BY_FUNCTION[mentions.function])
    return _SENTENCE + role + _HEAD * ~mentions.is_embedded + _ARGUMENT * ~mentions.is_adjunct


def _compute_adjustments(discourse: Discourse, rows: Ints) -> Ints:
    """Return the cataphora penalty, or else the locality bonus, of the pairs at `rows`."""
    mentions, pairs = discourse.mentions, discourse.pairs
    clause = discourse.derive(Indicators).subordinate_clause
    candidate = pairs.candidate[rows]
    is_local = (clause[candidate] >= 0) & (clause[candidate] == clause[pairs.pronoun[rows]])
    container = mentions.container[candidate]
    # What a phrase within the clause costs is not due to the subordination.
    regained = _HEAD * ((container >= 0) & (clause[container] != clause[candidate]))
    regained += _ARGUMENT * (mentions.is_adjunct & (mentions.preposition < 0))[candidate]
    return np.where(pairs.is_cataphoric[rows], _CATAPHORA, regained * is_local)


def _bind_reflexives(discourse: Discourse, rows: Ints, filters: Ints) -> Ints:
    """A reflexive object takes its subject; an indirect or oblique one may take the object too."""
    mentions, pairs = discourse.mentions, discourse.pairs
    pronoun, candidate = pairs.pronoun[rows], pairs.candidate[rows]
    role, subject = mentions.function[pronoun], discourse.subject[pronoun]
    is_oblique = (role == Function.INDIRECT) | (role == Function.OBLIQUE)
    is_object = (mentions.function[candidate] == Function.OBJECT) & pairs.is_local[rows]
    binds = (candidate == subject) | is_oblique & is_object & (candidate < pronoun)
    needs_binder = mentions.is_reflexive[pronoun] & (subject >= 0)
    is_free = needs_binder & (is_oblique | (role == Function.OBJECT)) & ~binds
    filters[rows[is_free]] = CandidateFilter.BOUND.value
    return rows[~is_free]


@lru_cache(maxsize=4096)
def _format_explanation(salience: int, adjustment: int, is_parallel: bool) -> str:
    parts = [f"salience {salience}"]
    if adjustment:
        parts.append(f"{'locality' if adjustment > 0 else 'cataphora'} {adjustment:+}")
    if is_parallel:
        parts.append(f"parallelism {_PARALLELISM:+}")
    return ", ".join(parts)

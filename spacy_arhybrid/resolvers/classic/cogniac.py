"""Baldwin (1997), "CogNIAC: high precision coreference with limited knowledge".

Pronouns go from left to right, and the first rule that finds exactly one entity decides. Rules 1
to 6 are the high-precision ones; 7 and 8 make the version that resolves every pronoun.

Departures from the paper:
- "The discourse" of rule 1 is the pronoun's candidates in `Discourse.pairs`, a bounded number.
- An entity is a mention, the pronouns linked to it and, for a name, its variants.
- Rule 7 looks for the Cb among the possible antecedents alone. Where the clause has none before
  the pronoun, the pronoun itself realises the Cb, which is then the previous clause's subject.
- Rule 8 takes the phrase that ended last, so "the lid of the box" is more recent than "the box".
- A mistake is never corrected before the next pronoun, as it was in the paper's narrative test.
"""

from typing import Any

from ...arrays import Ints
from ...discourse import Discourse, Function
from ...discourse.descriptions.indicators import Indicators
from ..base import CandidateFilter
from .base import ChosenPairs, ClassicResolver, find_coarguments, group_by_pronoun


class Cogniac(ClassicResolver):
    """With `high_precision`, a pronoun that rules 1 to 6 cannot decide stays unresolved."""

    def __init__(self, high_precision: bool = False) -> None:
        self.high_precision = high_precision

    @property
    def variant(self) -> str:
        return f"{self.method} high_precision" if self.high_precision else self.method

    @property
    def settings(self) -> dict[str, Any]:
        return {"high_precision": self.high_precision}

    def choose_pairs(self, discourse: Discourse, rows: Ints, filters: Ints) -> ChosenPairs:
        rules, excluded = _Rules(discourse), find_coarguments(discourse)
        entity = rules.entity
        candidates = discourse.pairs.candidate[rows].tolist()
        chosen, explanations = [], []
        for pronoun, start, end in group_by_pronoun(discourse, rows):
            possible = candidates[start:end]
            if pronoun in excluded:
                disjoint = [entity[other] for other in excluded[pronoun]]
                is_bound = [entity[candidate] in disjoint for candidate in possible]
                filters[rows[start:end][is_bound]] = CandidateFilter.BOUND.value
                possible = [mention for mention in possible if entity[mention] not in disjoint]
            if not possible:
                continue
            decision = rules.apply_precise_rules(pronoun, possible)
            if decision is None and not self.high_precision:
                decision = rules.apply_fallback_rules(pronoun, possible)
            if decision is not None:
                antecedent, rule = decision
                entity[pronoun] = entity[antecedent]
                chosen.append(candidates.index(antecedent, start))
                explanations.append(rule)
        return rows[chosen], explanations


class _Rules:
    """The rules, over plain lists. `possible` holds a pronoun's possible antecedents, in order."""

    def __init__(self, discourse: Discourse) -> None:
        mentions, indicators = discourse.mentions, discourse.derive(Indicators)
        self.entity: list[int] = discourse.names.entity.tolist()
        self._sentence = mentions.sentence.tolist()
        self._is_reflexive = mentions.is_reflexive.tolist()
        self._possessive_form = (mentions.form * mentions.is_possessive).tolist()
        self._is_subject = (mentions.function == Function.SUBJECT).tolist()
        self._is_main_subject = indicators.is_main_subject.tolist()
        self._in_main_subject = indicators.in_main_subject.tolist()
        self._utterance = indicators.utterance.tolist()
        # Sort keys: the last token, and then the length.
        self._recency = list(zip(mentions.last.tolist(), (-mentions.first).tolist(), strict=True))

    def apply_precise_rules(self, pronoun: int, possible: list[int]) -> tuple[int, str] | None:
        if self._is_unique(possible):
            return possible[-1], "rule 1: unique in the discourse"
        sentence, current_index = self._sentence, self._sentence[pronoun]
        current = [mention for mention in possible if sentence[mention] == current_index]
        if current and self._is_reflexive[pronoun]:
            return current[-1], "rule 2: nearest to a reflexive"
        prior = [mention for mention in possible if sentence[mention] == current_index - 1]
        if self._is_unique(prior + current):
            return possible[-1], "rule 3: unique in this sentence and the one before"
        if form := self._possessive_form[pronoun]:
            same = [mention for mention in prior if self._possessive_form[mention] == form]
            if self._is_unique(same):
                return same[-1], "rule 4: the same possessive in the sentence before"
        if self._is_unique(current):
            return current[-1], "rule 5: unique in this sentence"
        if self._is_main_subject[pronoun]:
            subjects = [mention for mention in prior if self._in_main_subject[mention]]
            if self._is_unique(subjects):
                return subjects[-1], "rule 6: unique in the subject of the sentence before"
        return None

    def apply_fallback_rules(self, pronoun: int, possible: list[int]) -> tuple[int, str]:
        entity, utterance, current_index = self.entity, self._utterance, self._utterance[pronoun]
        realised = {
            entity[mention]: mention for mention in possible if utterance[mention] == current_index
        }
        previous = [mention for mention in possible if utterance[mention] == current_index - 1]
        if realised:
            centres = [mention for mention in previous if entity[mention] in realised]
        else:
            centres = [mention for mention in previous if self._is_subject[mention]]
        if centres:
            centre = max(centres, key=self._is_subject.__getitem__)
            return realised.get(entity[centre], centre), "rule 7: the centre (Cb) of the clause"
        recency = self._recency
        complete = [mention for mention in possible if recency[mention] < recency[pronoun]]
        return max(complete or possible, key=recency.__getitem__), "rule 8: most recent"

    def _is_unique(self, mentions: list[int]) -> bool:
        entity = self.entity
        for mention in mentions:
            if entity[mention] != entity[mentions[-1]]:
                return False
        return bool(mentions)

"""Links "I" to its speaker and "you" to its addressee, in turns and in quotations.

The members see no turns, and seldom find a quotation's speaker, so these links replace theirs.
`scripts/fit_participants.py` fits the weights of the candidates' features.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import exp
from typing import NamedTuple

import numpy as np

from ..annotation import Annotation, Links
from ..arrays import Bools, Ints, build_mask, find_roots
from ..discourse import Discourse, Kind, Person
from ..discourse.participants.candidates import get_roster
from ..discourse.participants.generic import mark_generic_you
from ..discourse.participants.quotations import list_quotation_candidates
from ..discourse.participants.turns import Conversation, find_own_speakers
from ..packaged import read_packaged_tables

# The weight of each feature, by model.
type Weights = Mapping[str, Mapping[str, float]]

TABLES_NAME = "participants"
# The least probability of a link, tuned on development sets.
MIN_PROBABILITY = 0.4
# The score of an addressee who is no candidate, beside those of the candidates.
_UNLISTED_SCORE = 0.05


class _Link(NamedTuple):
    anaphor: int
    antecedent: int
    explanation: str
    confidence: float


@cache
def load_participant_weights() -> Weights:
    return read_packaged_tables(TABLES_NAME)


def link_participants(discourse: Discourse, selected: Annotation, weights: Weights) -> Links | None:
    """Return the links of `selected` with those of speakers and addressees, or None if the same."""
    tokens, mentions = discourse.tokens, discourse.mentions
    has_turns = bool(tokens.turns.items)
    if not has_turns and not (mentions.kind == Kind.PARTICIPANT).any():
        return None
    is_singular = (mentions.person == Person.I) | (mentions.person == Person.YOU)
    is_quoted = is_singular & (tokens.quotation[mentions.head] >= 0)
    if not tokens.turns.dialogues and not is_quoted.any():
        return None
    new_links = []
    if has_turns:
        new_links = _TurnLinker(discourse, weights).list_links()
        is_quoted &= discourse.derive(find_own_speakers) < 0
    links = selected.links
    # A name's link with the confidence 1 follows the user's ids.
    is_fixed = build_mask(len(mentions), links.anaphor[links.confidence >= 1]) & mentions.is_nominal
    links = links.take(is_fixed[links.anaphor] | ~_mark_impossible_links(discourse, links))
    new_links += _link_quotations(
        discourse, Annotation(selected.mentions, links), is_quoted, weights["quotation"]
    )
    added = Links.build(
        *zip(*(link for link in new_links if not is_fixed[link.anaphor]), strict=True)
    )
    is_replaced = build_mask(len(mentions), added.anaphor)[links.anaphor]
    links = Links.concatenate([added, links.take(~is_replaced)])
    return _compound_confidences(discourse, links, is_quoted) if is_quoted.any() else links


def compute_probability(weights: Mapping[str, float], features: Iterable[str]) -> float:
    return 1 / (1 + exp(-sum(weights.get(feature, 0.0) for feature in features)))


def _mark_impossible_links(discourse: Discourse, links: Links) -> Bools:
    """Mark the members' links that contradict the turns and fields."""
    tokens, mentions = discourse.tokens, discourse.mentions
    anaphor, antecedent = links.anaphor, links.antecedent
    is_participant = mentions.kind == Kind.PARTICIPANT
    is_generic = discourse.derive(mark_generic_you)
    is_impossible = is_participant[anaphor] & tokens.is_field[mentions.head[antecedent]]
    is_quoted = tokens.quotation[mentions.head[anaphor]] >= 0
    is_impossible |= is_quoted & is_generic[anaphor] & ~is_generic[antecedent]
    if tokens.turns.items:
        speaker = discourse.derive(find_own_speakers)
        is_decided = (speaker >= 0) & is_participant & (mentions.person != Person.WE)
        is_decided |= discourse.derive(get_roster).labeled >= 0
        is_crossing = is_decided[anaphor] | is_participant[anaphor] & is_decided[antecedent]
        is_same_generic = is_generic[anaphor] & is_generic[antecedent]
        is_impossible |= is_crossing & ~(
            is_same_generic & (speaker[anaphor] == speaker[antecedent])
        )
    return is_impossible & (antecedent >= 0)


class _TurnLinker:
    """A participant's anchors are its labels, or else a mention of its name, or else a pronoun."""

    def __init__(self, discourse: Discourse, weights: Weights) -> None:
        self._discourse = discourse
        self._roster, self._conversation = discourse.derive(get_roster), Conversation(discourse)
        self._speakers, self._weights = discourse.derive(find_own_speakers), weights
        self._certainty = compute_probability(self._weights["speaker"], ["I"])
        self._anchors = _group_rows(self._roster.labeled)
        self._links: list[_Link] = []

    def list_links(self) -> list[_Link]:
        mentions, is_own = self._discourse.mentions, self._speakers >= 0
        self._link_names()
        for row in (is_own & (mentions.person == Person.I)).nonzero()[0].tolist():
            self._add_link(
                row, int(self._speakers[row]), "the speaker of the turn", self._certainty
            )
        is_specific = (mentions.person == Person.YOU) & ~self._discourse.derive(mark_generic_you)
        for row in (is_own & is_specific).nonzero()[0].tolist():
            self._link_addressee(row)
        return self._links

    def _link_names(self) -> None:
        explanation, named = "the same speaker", _group_rows(self._roster.named)
        for participant, rows in named.items():
            labels = self._anchors.setdefault(participant, rows[:1])
            for antecedent, anaphor in pairwise(labels):
                self._links.append(_Link(anaphor, antecedent, explanation, self._certainty))
            if rows[0] < labels[0]:
                self._links.append(_Link(labels[0], rows[0], explanation, self._certainty))
            # A name says more than an email address.
            self._anchors[participant] = [r for r in labels if not self._is_address(r)] or labels
        for row, participant in self._conversation.vocatives.items():
            if participant >= 0 and row > named.get(participant, [row])[0]:
                self._add_link(
                    row, participant, "a speaker's name", self._certainty, is_backward=True
                )

    def _is_address(self, row: int) -> bool:
        tokens, head = self._discourse.tokens, self._discourse.mentions.head[row]
        return "@" in self._discourse.docs[tokens.doc[head]][tokens.index[head]].text

    def _link_addressee(self, row: int) -> None:
        conversation = self._conversation
        if not (addressees := conversation.list_addressees(row)):
            return
        specificity = compute_probability(self._weights["specific"], conversation.describe_you(row))
        scores = [compute_probability(self._weights["addressee"], a.features) for a in addressees]
        best = addressees[scores.index(max(scores))]
        recipients = self._roster.recipients[
            self._discourse.tokens.turn[self._discourse.mentions.head[row]]
        ]
        if (
            len(addressees) > 1
            and [addressee.participant for addressee in addressees] == recipients
        ):
            # All of a message's recipients, as a split antecedent.
            for participant in recipients:
                self._add_link(row, participant, best.explanation, specificity)
        elif (
            confidence := specificity * max(scores) / (sum(scores) + _UNLISTED_SCORE)
        ) >= MIN_PROBABILITY:
            if best.participant >= 0:
                self._add_link(row, best.participant, best.explanation, confidence)
            else:
                self._links.append(_Link(row, best.vocative, best.explanation, confidence))

    def _add_link(
        self,
        row: int,
        participant: int,
        explanation: str,
        confidence: float,
        *,
        is_backward: bool = False,
    ) -> None:
        """Link `row` to the participant's latest anchor before it, or else to its first."""
        anchors = self._anchors.setdefault(participant, [row])
        anchor = anchors[max(bisect_right(anchors, row) - 1, 0)]
        if anchor < row or (anchor > row and not is_backward):
            self._links.append(_Link(row, anchor, explanation, confidence))


def _group_rows(values: Ints) -> dict[int, list[int]]:
    """Return the rows that have each value but -1."""
    groups: dict[int, list[int]] = {}
    rows = (values >= 0).nonzero()[0]
    for row, value in zip(rows.tolist(), values[rows].tolist(), strict=True):
        groups.setdefault(value, []).append(row)
    return groups


def _link_quotations(
    discourse: Discourse, selected: Annotation, anaphors: Bools, weights: Mapping[str, float]
) -> list[_Link]:
    anaphors = anaphors & ~discourse.derive(mark_generic_you)
    best: dict[int, _Link] = {}
    for row, antecedent, features, explanation in list_quotation_candidates(discourse, anaphors):
        probability = compute_probability(weights, features)
        if probability >= (best[row].confidence if row in best else MIN_PROBABILITY):
            best[row] = _Link(row, antecedent, explanation, probability)
    # A narrator's "I" that a member linked to this one would close a cycle.
    return [
        link
        for row, link in best.items()
        if link.antecedent < row or selected.antecedent_indices[link.antecedent] != row
    ]


def _compound_confidences(discourse: Discourse, links: Links, anaphors: Bools) -> Links:
    """Scale each link of `anaphors` to a pronoun by the confidence of the links beyond it."""
    mentions, annotation = discourse.mentions, Annotation(discourse.spans, links)
    antecedents, rows = annotation.antecedent_indices, mentions.rows
    is_participant = np.append(mentions.kind == Kind.PARTICIPANT, False)
    confidences = np.append(np.where(antecedents >= 0, annotation.confidences, 1), 1)
    # A third-person pronoun's confidence is already that of its referent.
    own = np.where(np.append(mentions.kind == Kind.PRONOUN, False), confidences, 1)
    exits = find_roots(
        np.where(is_participant[:-1] & is_participant[antecedents], antecedents, rows)
    )
    beyond = np.where(is_participant[:-1], confidences[exits] * own[antecedents[exits]], own[:-1])
    is_scaled = anaphors[links.anaphor] & links.is_coreferent
    factors = np.where(is_scaled, np.nan_to_num(beyond[links.antecedent], nan=1), 1)
    return replace(links, confidence=links.confidence * factors)

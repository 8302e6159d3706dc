"""The cause of an error: the first step at which a resolver lost the antecedent."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from ..corpora import Offsets
from ..discourse.pairs import EARLIER_CANDIDATES
from ..pronouns import PARTICIPANTS
from ..resolvers import CandidateFilter
from .categories import MentionDescriber
from .errors import Proposal
from .gold import GoldIndex
from .outcomes import Outcome
from .outputs import Output, Trace
from .parses import Parse
from .spanning import Edge

_SPEAKER_FORMS = frozenset((*PARTICIPANTS["i"], *PARTICIPANTS["you"]))
# In the order in which the filters apply.
_CAUSES_BY_FILTER = {
    CandidateFilter.OUTSIDE_WINDOW: "outside_window",
    CandidateFilter.DISAGREES: "agreement",
    CandidateFilter.BOUND: "binding",
    CandidateFilter.ADMITTED: "outranked",
}


class CauseFinder:
    """Finds the causes of the errors in one document. See `errors.CAUSES`."""

    def __init__(self, gold: GoldIndex, parse: Parse, describer: MentionDescriber) -> None:
        self.gold, self.parse, self.describer = gold, parse, describer
        self._system_entities: dict[Output, dict[Offsets, int]] = {}
        self._linked_mentions: dict[Output, set[Offsets | None]] = {}
        self._first_mentions: dict[Output, dict[int, Offsets]] = {}

    def find_cause(
        self, outcome: Outcome, output: Output, members: Sequence[Proposal] = ()
    ) -> str | None:
        """Return the cause of a pronoun error. `members` are a selector's proposals."""
        pronoun, trace = outcome.pronoun, output.trace
        if trace is None or self.parse.batch is None:
            return None
        if outcome.parts or pronoun in self.gold.splits:
            return "split_antecedent"
        if outcome.expected is None:
            return "judged_referring"
        if pronoun in trace.withheld and self.gold.is_correct(pronoun, trace.withheld[pronoun]):
            return "below_threshold"
        if any(member.right for member in members):
            return "selector_chose_wrong"
        if pronoun not in trace.pronouns or pronoun not in self.parse.rows:
            return "mention_missed"
        closest = self._find_closest_correct_row(pronoun)
        if closest is None and not self._has_neural_antecedent(pronoun, output):
            return self._describe_missing_mention(outcome.expected, output)
        if pronoun in trace.non_referential:
            return "judged_pleonastic"
        if outcome.is_referent_correct:
            # The referent is correct, but is reached through an incorrectly linked pronoun.
            return "inherited"
        if trace.header.role == "selector":
            member_causes = {member.cause for member in members} - {None}
            is_unanimous = len(member_causes) == 1 and member_causes != {"outranked"}
            return member_causes.pop() if is_unanimous else "no_member_right"
        if closest is None or output.neural_member is output:
            # The neural member does not choose among the discourse table's candidate pairs.
            return "outranked"
        cause = self._find_filter_cause(pronoun, closest, trace)
        if cause == "outside_window" and outcome.expected not in self._rows_by_mention:
            # The closest antecedent was no candidate, and an older one was outside the window.
            return self._describe_missing_mention(outcome.expected, output)
        return cause

    def find_recall_cause(self, edge: Edge, output: Output) -> str | None:
        """Return the cause of a missing edge between two gold mentions, if it is known."""
        if output.trace is None or self.parse.batch is None:
            return None
        entities = self._get_system_entities(output)
        if entities.get(edge[0], -1) == entities.get(edge[1], -2):
            # The system has the edge, between mentions with other boundaries.
            return None
        if any(map(self._is_speaker_pronoun, edge)):
            return "wrong_speaker"
        neural = output.neural_member
        neural_mentions = self._get_system_entities(neural) if neural else {}
        for mention in edge:
            if not any(mention in m for m in (entities, neural_mentions, self._rows_by_mention)):
                return self._describe_missing_mention(mention, output)
        anaphor, antecedent = map(self.describer.describe, edge)
        is_description = anaphor.form == "definite" and anaphor.head != antecedent.head
        if is_description and edge[0] not in self._get_linked_mentions(output):
            return "description_unlinked"
        return None

    def find_precision_cause(self, edge: Edge, output: Output) -> str | None:
        """Return the cause of a spurious edge between two system mentions, if it is known."""
        if output.trace is None or self.parse.batch is None:
            return None
        is_speaker_error = any(map(self._is_speaker_pronoun, edge))
        return "wrong_speaker" if is_speaker_error and not self.gold.are_coreferent(*edge) else None

    def _is_speaker_pronoun(self, mention: Offsets) -> bool:
        description = self.describer.describe(mention)
        return description.type == "pronoun" and description.head in _SPEAKER_FORMS

    def _describe_missing_mention(self, mention: Offsets, output: Output) -> str:
        if self.describer.get_type(mention) == "verb":
            return "not_a_noun_phrase"
        return "neural_mention_missed" if output.neural_member else "mention_missed"

    def _get_system_entities(self, output: Output) -> dict[Offsets, int]:
        """Return the system's entity for each gold mention that it has, matched by head."""
        if output not in self._system_entities:
            self._system_entities[output] = {
                mention: entity
                for phrase, entity in output.document.annotation.entity_ids.items()
                if (mention := self.gold.find_mention(phrase))
            }
        return self._system_entities[output]

    def _get_linked_mentions(self, output: Output) -> set[Offsets | None]:
        """Return the gold mentions that the system gives an antecedent."""
        if output not in self._linked_mentions:
            anaphors = output.document.annotation.antecedents
            self._linked_mentions[output] = set(map(self.gold.find_mention, anaphors))
        return self._linked_mentions[output]

    def _has_neural_antecedent(self, pronoun: Offsets, output: Output) -> bool:
        """Return whether the neural member's chains have an earlier mention of the entity."""
        if (neural := output.neural_member) is None:
            return False
        if neural not in self._first_mentions:
            mentions = sorted(self._get_system_entities(neural), reverse=True)
            self._first_mentions[neural] = {self.gold.entity_ids[m]: m for m in mentions}
        return self._first_mentions[neural].get(self.gold.entity_ids[pronoun], pronoun) < pronoun

    @cached_property
    def _rows_by_mention(self) -> dict[Offsets, list[int]]:
        """The discourse table's rows that match each gold mention."""
        rows_by_mention: dict[Offsets, list[int]] = {}
        for phrase, row in self.parse.rows.items():
            if (mention := self.gold.find_mention(phrase)) is not None:
                rows_by_mention.setdefault(mention, []).append(row)
        return rows_by_mention

    @cached_property
    def _entities_by_row(self) -> dict[int, int]:
        entity_ids = self.gold.entity_ids
        return {row: entity_ids[m] for m, rows in self._rows_by_mention.items() for row in rows}

    @cached_property
    def _rows_by_entity(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        for row, entity in sorted(self._entities_by_row.items()):
            rows.setdefault(entity, []).append(row)
        return rows

    def _find_closest_correct_row(self, pronoun: Offsets) -> int | None:
        rows = self._rows_by_entity.get(self.gold.entity_ids[pronoun], [])
        index = bisect_left(rows, self.parse.rows[pronoun])
        return rows[index - 1] if index else None

    def _find_filter_cause(self, pronoun: Offsets, closest: int, trace: Trace) -> str:
        """Return the cause for the correct candidate that passed the most filters."""
        batch, header, row = self.parse.batch, trace.header, self.parse.rows[pronoun]
        assert batch is not None
        discourse = batch.get_discourse(header.genders)
        pronoun_index = discourse.pronouns.searchsorted(row)
        pair_range = slice(*discourse.pairs.starts[pronoun_index : pronoun_index + 2])
        filters = batch.filter_candidates(header)[pair_range].tolist()
        candidates = zip(discourse.pairs.candidate[pair_range].tolist(), filters, strict=True)
        earlier = {candidate: result for candidate, result in candidates if candidate < row}
        entity = self.gold.entity_ids[pronoun]
        results = {code for m, code in earlier.items() if self._entities_by_row.get(m) == entity}
        if closest not in earlier:
            # Pairs hold only the nearest mentions that can agree at all.
            nearer = [result for candidate, result in earlier.items() if candidate > closest]
            is_far = CandidateFilter.OUTSIDE_WINDOW in nearer or len(nearer) >= EARLIER_CANDIDATES
            results.add(CandidateFilter.OUTSIDE_WINDOW if is_far else CandidateFilter.DISAGREES)
        return _CAUSES_BY_FILTER[next(key for key in reversed(_CAUSES_BY_FILTER) if key in results)]

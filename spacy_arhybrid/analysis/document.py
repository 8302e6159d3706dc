"""One gold document with every system's output on it, and their errors."""

from collections import Counter
from collections.abc import Iterator, Set
from functools import cached_property

from .. import scoring
from ..corpora import Document, Offsets
from ..scoring import Matching
from .categories import MentionDescriber, categorize_pronoun
from .causes import CauseFinder
from .errors import Error, Errors, Excerpt, Proposal
from .gold import trim_punctuation
from .outcomes import Outcome, evaluate_pronouns
from .outputs import Output
from .parses import Parse
from .scored_document import ScoredDocument
from .spanning import Edge, Tree, find_link_errors, find_tree_errors


class AnalyzedDocument(ScoredDocument):
    """Results are computed on first use, so scoring does not compute the errors."""

    def __init__(
        self,
        gold: Document,
        outputs: dict[str, Output],
        parse: Parse,
        tree: Tree = Tree.ACCESSIBILITY,
        matching: Matching = Matching.EXACT,
    ) -> None:
        super().__init__(gold, outputs, matching)
        self.parse, self.tree = parse, tree
        self._describer = MentionDescriber(gold, parse)
        self._cause_finder = CauseFinder(self.gold_index, parse, self._describer)
        self._genre = {"genre": gold.genre} if gold.genre else {}

    @cached_property
    def anaphors(self) -> dict[Offsets, dict[str, str]]:
        """The categories of each gold pronoun that has an earlier mention."""
        previous = self.gold_index.previous
        return {
            pronoun: self._categorize_pronoun(pronoun, previous[pronoun])
            for pronoun in self.gold_index.pronouns
            if pronoun in previous
        }

    @cached_property
    def errors(self) -> Errors:
        """Every system's errors, by system, then by level, then in the order of the text."""
        errors: list[Error] = []
        for system, output in self.outputs.items():
            if "pronoun" in output.levels:
                errors += self._find_pronoun_errors(system, output)
            if "chain" in output.levels:
                errors += sorted(
                    self._find_chain_errors(system, output), key=lambda e: e.anaphor.start_char
                )
        return Errors(errors, {"system": list(self.outputs)})

    def _categorize_pronoun(self, pronoun: Offsets, expected: Offsets | None) -> dict[str, str]:
        pronoun = trim_punctuation(self.gold.text, pronoun)
        return self._genre | categorize_pronoun(self.gold.text, self.parse, pronoun, expected)

    def _get_excerpt(self, phrase: Offsets) -> Excerpt:
        return Excerpt(*phrase, self.gold.get_text(phrase))

    def _find_pronoun_errors(self, system: str, output: Output) -> Iterator[Error]:
        outcomes, trace = self.get_outcomes(output), output.trace
        propagated_counts, gold_splits = _count_propagated_errors(outcomes), self.gold_index.splits
        kinds = {pronoun: kind for pronoun, outcome in outcomes.items() if (kind := outcome.kind)}
        members = trace.members.items() if trace and kinds else ()
        member_proposals = [self._build_proposals(name, m, kinds.keys()) for name, m in members]
        for pronoun, kind in kinds.items():
            outcome = outcomes[pronoun]
            proposals = tuple(by_pronoun[pronoun] for by_pronoun in member_proposals)
            link = outcome.link
            yield Error(
                system,
                self.id,
                kind,
                self._get_excerpt(pronoun),
                self._get_excerpt(link.antecedent) if link else None,
                self._get_excerpt(outcome.expected) if outcome.expected else None,
                self._categorize_pronoun(pronoun, outcome.expected),
                cause=self._cause_finder.find_cause(outcome, output, proposals),
                confidence=link.confidence if link else None,
                explanation=link.explanation if link else "",
                proposals=proposals,
                misled=propagated_counts[pronoun],
                antecedent_parts=tuple(map(self._get_excerpt, outcome.parts)),
                expected_parts=tuple(map(self._get_excerpt, gold_splits.get(pronoun, ()))),
            )

    def _build_proposals(
        self, name: str, member: Output, pronouns: Set[Offsets]
    ) -> dict[Offsets, Proposal]:
        """Return the proposal of `member` for each of `pronouns`. No others are evaluated."""
        proposals = dict.fromkeys(pronouns, Proposal(name, None, True, None, "", None))
        for outcome in evaluate_pronouns(self.gold_index, member.document, pronouns):
            proposals[outcome.pronoun] = self._build_proposal(name, member, outcome)
        return proposals

    def _build_proposal(self, name: str, member: Output, outcome: Outcome) -> Proposal:
        link, is_correct = outcome.link, outcome.kind is None
        cause = None if is_correct else self._cause_finder.find_cause(outcome, member)
        if link is None:
            return Proposal(name, None, is_correct, None, "", cause)
        antecedent = self._get_excerpt(link.antecedent)
        return Proposal(name, antecedent, is_correct, link.confidence, link.explanation, cause)

    def _find_chain_errors(self, system: str, output: Output) -> Iterator[Error]:
        response, gold_index = output.document, self.gold_index
        matched = scoring.match_mentions(self.gold, response, self.matching)
        gold_ids, system_ids = gold_index.entity_ids, response.annotation.entity_ids
        gold_entities = {mention: gold_ids[match] for mention, match in matched.items()}
        system_entities = {match: system_ids[mention] for mention, match in matched.items()}
        get_type = None if self.tree is Tree.CLOSEST else self._describer.get_type
        for edge in find_tree_errors(self.gold.clusters, system_entities, get_type):
            error = self._build_edge_error(system, "recall", edge, edge[1])
            error.cause = self._cause_finder.find_recall_cause(edge, output)
            yield error

        links = {(link.anaphor, link.antecedent): link for link in response.links or ()}
        if response.links is None:
            extra = find_tree_errors(response.clusters, gold_entities)
        else:
            extra = find_link_errors(response.annotation, gold_entities)
        for edge in extra:
            # The later end decides, so that a forward link counts as its chain does.
            if not self.gold.complete and gold_index.find_mention(max(edge)) is None:
                continue
            expected = self.gold.annotation.previous_mentions.get(matched.get(edge[0], edge[0]))
            error = self._build_edge_error(system, "precision", edge, expected)
            error.cause = self._cause_finder.find_precision_cause(edge, output)
            if link := links.get(edge):
                error.confidence, error.explanation = link.confidence, link.explanation
            yield error

    def _build_edge_error(
        self, system: str, kind: str, edge: Edge, expected: Offsets | None
    ) -> Error:
        return Error(
            system,
            self.id,
            kind,
            self._get_excerpt(edge[0]),
            self._get_excerpt(edge[1]),
            self._get_excerpt(expected) if expected else None,
            self._genre | self._describer.categorize_pair(*edge),
        )


def _count_propagated_errors(outcomes: dict[Offsets, Outcome]) -> Counter[Offsets]:
    """Count, for each error, the correctly linked pronouns that inherit its wrong referent."""
    origins: dict[Offsets, Offsets] = {}
    for pronoun, outcome in outcomes.items():
        link = outcome.link
        if link and outcome.is_correct and outcome.is_named and not outcome.is_referent_correct:
            origins[pronoun] = origins.get(link.antecedent, link.antecedent)
    return Counter(origins.values())

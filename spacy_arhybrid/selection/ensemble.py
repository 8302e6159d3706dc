"""Members and a selector, run together: members, alignment, selector, cluster decoder."""

from collections import Counter
from collections.abc import Mapping

from ..annotation import Annotation
from ..codes import build_lookup_mask
from ..discourse import Discourse
from ..discourse.alignment import align_annotations
from ..discourse.lexicon import Lexicon, load_lexicon
from ..resolvers import Resolver
from ..resolvers.validation import run_member
from .base import Selector
from .predictions import Predictions
from .splits import add_split_antecedents

# Annotations by member name.
type MemberResults = Mapping[str, Annotation]


class Ensemble:
    """`tables` picks among the `members`; `draft_tables` picks before the second-pass ones run."""

    def __init__(
        self,
        members: Mapping[str, Resolver],
        tables: Selector,
        draft_tables: Selector | None = None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.members = dict(members)
        self.tables = tables
        self.draft_tables = draft_tables
        self.lexicon = lexicon or load_lexicon()
        # A renamed member keeps the tables of its method, as long as that is unambiguous.
        counts = Counter(member.method for member in members.values())
        self.voter_names = {
            name: name if member.is_external or counts[member.method] > 1 else member.method
            for name, member in members.items()
        }
        if not any(member.resolves_pronouns for member in members.values()):
            raise ValueError(
                "A selector needs a member that resolves pronouns, such as ranker_resolver."
            )

    def run(
        self, discourse: Discourse, known_results: MemberResults
    ) -> tuple[Annotation, MemberResults]:
        """Return the final annotation and each member's, all on one table of mentions.

        The members in `known_results` are not run again.
        """
        aligned, results = self.run_members(discourse, known_results)
        selected = self.tables.select(aligned, self.get_predictions(results))
        if self.tables.is_extended:
            selected = add_split_antecedents(aligned, selected, self.tables.split_weights)
        return selected, results

    def run_members(
        self, discourse: Discourse, known_results: MemberResults
    ) -> tuple[Discourse, MemberResults]:
        """Return a table with every member's mentions, and each member's annotation on it."""
        results = {
            name: known_results.get(name) or run_member(member, discourse)
            for name, member in self.members.items()
            if name in known_results or not (self.draft_tables and member.is_second_pass)
        }
        if self.draft_tables and len(results) < len(self.members):
            first_pass = {n: a for n, a in results.items() if not self.members[n].is_second_pass}
            aligned, first_results = self.align(discourse, first_pass)
            draft = self.draft_tables.select(aligned, self.get_predictions(first_results))
            for name in self.members.keys() - results.keys():
                results[name] = run_member(self.members[name], aligned, draft)
        return self.align(discourse, results)

    def align(
        self, discourse: Discourse, results: MemberResults
    ) -> tuple[Discourse, MemberResults]:
        """Return a table with every member's mentions, and this ensemble's `results` on it."""
        names = [name for name in self.members if name in results]
        trusted = [results[name] for name in names if self.members[name].has_trained_boundaries]
        aligned, annotations = align_annotations(discourse, [results[n] for n in names], trusted)
        return aligned, dict(zip(names, annotations, strict=True))

    def get_predictions(self, aligned_results: MemberResults) -> Predictions:
        """Return the results by voter name, without the kinds of link that were not declared."""
        predictions = Predictions({}, {})
        for name, annotation in aligned_results.items():
            member, voter = self.members[name], self.voter_names[name]
            if member.resolves_pronouns:
                predictions.pronoun[voter] = annotation
            if member.resolves_nominals:
                mentions, links = annotation.mentions, annotation.links
                is_declared = build_lookup_mask(*member.anaphor_kinds)[mentions.kind[links.anaphor]]
                predictions.nominal[voter] = (
                    annotation
                    if is_declared.all()
                    else Annotation(mentions, links.take(is_declared))
                )
        return predictions

"""Corpus-level scores of several systems, with intervals and paired tests."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from .. import scoring
from ..arrays import Floats
from ..corpora import Document
from .intervals import Statistic, compute_bootstrap_interval, compute_paired_p_value, compute_ratio
from .measures import CHAIN_MEASURES, CONFIDENCE_MEASURES, PRONOUN_MEASURES, parse_measure
from .pronoun_scores import PronounCounts
from .scored_document import ScoredDocument
from .table import Rate


def _compute_f1(metric: str, counts: Floats) -> Floats:
    tallies = counts.reshape(*counts.shape[:-1], -1, len(scoring.Tally._fields))
    return scoring.Counts.compute_metrics(tallies)[metric][..., -1]


class Comparison(NamedTuple):
    """The second system's score minus the first's, with its interval and p-value."""

    difference: float
    interval: tuple[float, float] | None
    p_value: float


class CorpusScores[Scored: ScoredDocument]:
    """The source of every interface's scores. A measure is a key or a label of `MEASURES`."""

    def __init__(self, documents: Sequence[Scored], *, singletons: bool = True) -> None:
        if not documents:
            raise ValueError("There are no documents to analyse.")
        self.documents = documents
        self.singletons = singletons
        self._outputs = documents[0].outputs
        self.systems = list(self._outputs)
        for document in documents:
            if document.outputs.keys() != self._outputs.keys():
                raise ValueError(
                    f"{document.gold.location} has the systems {list(document.outputs)}, and the "
                    f"first has {self.systems}. Run the same components on every Doc."
                )
        self._duplicate_ids = _assign_unique_ids(documents)
        self._comparisons: dict[tuple[str, str, str], Comparison] = {}

    def get_systems(self, level: str) -> list[str]:
        """Return the systems that are evaluated at `level`."""
        return [name for name, output in self._outputs.items() if level in output.levels]

    def check_system(self, system: str) -> None:
        if system not in self.systems:
            raise ValueError(f"There is no system {system!r}. Choose from {self.systems}.")

    def pronoun_counts(self, system: str) -> PronounCounts:
        self.check_system(system)
        return sum(self._pronoun_counts[system], PronounCounts())

    def chain_counts(self, system: str) -> scoring.Counts:
        return sum(self._get_chain_counts(system), scoring.Counts())

    def score(self, system: str, measure: str) -> Rate:
        """Return one score, with its case count and 95% bootstrap interval over documents."""
        measure = parse_measure(measure)
        if measure in CONFIDENCE_MEASURES:
            return Rate(self.pronoun_counts(system).compute_confidence_scores().get(measure))
        counts, statistic = self._get_counts_by_document(system, measure)
        total, interval = counts.sum(axis=0), compute_bootstrap_interval(counts, statistic)
        if measure in CHAIN_MEASURES:
            return Rate(float(statistic(total)), None, interval)
        return replace(self.pronoun_counts(system).get_rate(measure), interval=interval)

    def get_scores(self, system: str) -> dict[str, Any]:
        """Return the chain metrics of `system` and, under "pronouns", its pronoun scores."""
        self.check_system(system)
        levels, scores = self._outputs[system].levels, dict[str, Any]()
        if "chain" in levels:
            scores |= self.chain_counts(system).scores()
            if any(document.excludes_unmarked for document in self.documents):
                scores["conll_with_unmarked"] = self.compute_reference_scores(system)["conll"]
        if "pronoun" in levels:
            scores["pronouns"] = self.pronoun_counts(system).scores()
        return scores

    def compute_reference_scores(self, system: str) -> dict[str, dict[str, float]]:
        """Return the chain metrics with the unmarked mentions that partial gold leaves out."""
        counts = (
            document.count_chains(system, singletons=self.singletons, keep_unmarked=True)
            for document in self.documents
        )
        return sum(counts, scoring.Counts()).scores()

    def list_warnings(self) -> list[str]:
        """Return a sentence for each property of the input that can make a result misleading."""
        warnings = []
        if self._duplicate_ids:
            warnings.append(
                f"Ids that several documents share: {len(self._duplicate_ids)}, such as "
                f"{self._duplicate_ids[0]!r}. Each repeat gets a suffix, such as ' (2)'."
            )
        gold_has_singletons = any(_has_singletons(d.gold) for d in self.documents)
        names = [
            name
            for name in self.get_systems("chain")
            if not any(_has_singletons(d.outputs[name].document) for d in self.documents)
        ]
        if self.singletons and gold_has_singletons and names:
            warnings.append(
                f"The gold has singletons and {', '.join(names)} {'have' if names[1:] else 'has'} "
                "none. --no-singletons excludes them."
            )
        return warnings

    @property
    def has_derived_links(self) -> bool:
        """Whether some system gives only chains, from which its pronouns' links are derived."""
        outputs = (output for document in self.documents for output in document.outputs.values())
        return any(output.document.links is None for output in outputs)

    def summarize(self, system: str) -> dict[str, float]:
        """Return the pronoun scores and the CoNLL F1 of `system`, for the levels that it has."""
        self.check_system(system)
        levels = self._outputs[system].levels
        scores = self.pronoun_counts(system).scores() if "pronoun" in levels else {}
        if "chain" in levels:
            scores["conll"] = self.chain_counts(system).scores()["conll"]["f"]
        return scores

    def compare(self, first: str, second: str, measure: str = "success") -> Comparison:
        """Return a paired test of two systems, over documents."""
        key = first, second, parse_measure(measure)
        if key not in self._comparisons:
            self._comparisons[key] = difference, interval, p_value = self._compare_systems(*key)
            # Subtraction from 0.0 gives no negative zero.
            reversed_interval = interval and (0.0 - interval[1], 0.0 - interval[0])
            reverse = Comparison(0.0 - difference, reversed_interval, p_value)
            self._comparisons[second, first, key[2]] = reverse
        return self._comparisons[key]

    def _compare_systems(self, first: str, second: str, measure: str) -> Comparison:
        first_counts, statistic = self._get_counts_by_document(first, measure)
        second_counts, _ = self._get_counts_by_document(second, measure)
        width = first_counts.shape[1]

        def compute_difference(joint_counts: Floats) -> Floats:
            return statistic(joint_counts[..., width:]) - statistic(joint_counts[..., :width])

        joint_counts = np.hstack([first_counts, second_counts])
        return Comparison(
            float(compute_difference(joint_counts.sum(axis=0))),
            compute_bootstrap_interval(joint_counts, compute_difference),
            compute_paired_p_value(first_counts, second_counts, statistic),
        )

    def compute_ceiling(self, selector: str | None = None) -> Rate:
        """Return the success rate of an oracle over the members of `selector`, or all systems."""
        counts = []
        for document in self.documents:
            choices = [document.outputs[name] for name in self.get_systems("pronoun")]
            if selector is not None:
                trace = document.outputs[selector].trace
                choices = list(trace.members.values()) if trace else []
            outcomes = [document.get_outcomes(choice) for choice in choices]
            is_correct = [
                any(by_anaphor[anaphor].is_correct for by_anaphor in outcomes)
                for anaphor in document.gold_index.pronouns.keys() & document.gold_index.previous
            ]
            counts.append((sum(is_correct), len(is_correct)))
        by_document = np.array(counts).reshape(-1, 2)
        numerator, denominator = by_document.sum(axis=0).tolist()
        return Rate.from_counts(numerator, denominator, compute_bootstrap_interval(by_document))

    def _get_counts_by_document(self, system: str, measure: str) -> tuple[Floats, Statistic]:
        self.check_system(system)
        if measure in CHAIN_MEASURES:
            rows = [counts.to_array().ravel() for counts in self._get_chain_counts(system)]
            return np.array(rows), partial(_compute_f1, measure)
        if measure not in PRONOUN_MEASURES:
            raise ValueError(
                f"{measure!r} is no sum over documents, so it has no paired test. Choose from "
                f"{[*PRONOUN_MEASURES, *CHAIN_MEASURES]}."
            )
        fractions = [counts.get_fraction(measure) for counts in self._pronoun_counts[system]]
        return np.array(fractions, dtype=float).reshape(-1, 2), compute_ratio

    def _get_chain_counts(self, system: str) -> list[scoring.Counts]:
        self.check_system(system)
        if system not in self._chain_counts:
            raise ValueError(
                f"{system!r} is scored only on pronouns. The systems with chain scores are "
                f"{self.get_systems('chain')}."
            )
        return self._chain_counts[system]

    @cached_property
    def _pronoun_counts(self) -> dict[str, list[PronounCounts]]:
        return {name: [d.count_pronouns(name) for d in self.documents] for name in self.systems}

    @cached_property
    def _chain_counts(self) -> dict[str, list[scoring.Counts]]:
        return {
            name: [d.count_chains(name, singletons=self.singletons) for d in self.documents]
            for name in self.get_systems("chain")
        }


def _has_singletons(document: Document) -> bool:
    return any(len(chain) == 1 for chain in document.clusters)


def _assign_unique_ids(documents: Sequence[ScoredDocument]) -> list[str]:
    """Add a number to each `id` that an earlier document has, and return the ids that repeat."""
    gold_ids, counts = {document.gold.id for document in documents}, Counter[str]()
    for document in documents:
        document.id = gold_id = document.gold.id
        counts[gold_id] += 1
        if counts[gold_id] > 1:
            while (unique_id := f"{gold_id} ({counts[gold_id]})") in gold_ids:
                counts[gold_id] += 1
            document.id = unique_id
    return [gold_id for gold_id, count in counts.items() if count > 1]

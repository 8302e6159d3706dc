"""Barbu's tables of scores, for any corpus and any systems."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ..discourse.grammar.mention_types import PRONOUN_CLASSES
from ..pronouns import THIRD_PERSON_FORMS
from ..selection.predictions import DISTANCES, FUNCTIONS
from .corpus_scores import CorpusScores
from .document import AnalyzedDocument
from .measures import CHAIN_MEASURES, CONFIDENCE_MEASURES, PRONOUN_MEASURES, get_definitions
from .pronoun_scores import PronounCounts
from .table import Cell, Rate, Table

type AnalyzedCorpus = CorpusScores[AnalyzedDocument]

GROUPINGS: dict[str, Callable[[AnalyzedDocument], str]] = {
    "document": lambda document: document.id,
    "genre": lambda document: document.gold.genre or "no genre",
}
# Each category's number in the paper, what it is called, and its values.
_BREAKDOWNS = {
    "pronoun_class": (4, "pronoun class", PRONOUN_CLASSES),
    "function": (5, "the pronoun's function", FUNCTIONS),
    "distance": (6, "distance to the closest gold antecedent", DISTANCES),
}
# The bootstrap understates the spread of fewer documents than this.
_MIN_DOCUMENT_COUNT = 10
_COMPARED_MEASURES = (("pronoun", "success"), ("pronoun", "entity"), ("chain", "conll"))


def build_pronoun_table(results: AnalyzedCorpus) -> Table:
    systems = results.get_systems("pronoun")
    confidence = {
        name: results.pronoun_counts(name).compute_confidence_scores() for name in systems
    }
    extra = list(CONFIDENCE_MEASURES) if any(confidence.values()) else []
    rows: list[list[Cell]] = []
    for name in systems:
        scores = [
            results.score(name, measure)
            if measure in ("success", "entity")
            else results.pronoun_counts(name).get_rate(measure)
            for measure in PRONOUN_MEASURES
        ]
        rows.append([name, *scores, *(Rate(confidence[name].get(key)) for key in extra)])
    definitions = get_definitions(*PRONOUN_MEASURES, *extra)
    return Table(
        "scores",
        "Pronoun scores (Barbu's Table 7)",
        ["system", *definitions],
        rows,
        "Percentages, with [95% bootstrap interval over documents] and (number of cases)."
        + format_sample_warning(len(results.documents))
        + describe_derived_links(results),
        definitions,
    )


def describe_derived_links(results: CorpusScores[Any]) -> str:
    note = (
        " Where a system gives only chains, a pronoun links to the previous mention in its chain."
    )
    return note if results.has_derived_links else ""


def build_chain_table(results: AnalyzedCorpus) -> Table:
    metrics = sorted(CHAIN_MEASURES, key="conll".__eq__)
    rows: list[list[Cell]] = []
    for name in results.get_systems("chain"):
        scores = results.chain_counts(name).scores()
        f_scores = [Rate(scores[metric]["f"]) for metric in metrics[:-1]]
        rows.append([name, *f_scores, results.score(name, "conll")])
    definitions = get_definitions(*metrics)
    if any(document.excludes_unmarked for document in results.documents):
        definitions["CoNLL with unmarked"] = (
            "CoNLL with the system's unmarked mentions as errors, as the reference scorers count."
        )
        for row, name in zip(rows, results.get_systems("chain"), strict=True):
            row.append(Rate(results.compute_reference_scores(name)["conll"]["f"]))
    note = describe_chain_settings(results)
    return Table("chains", "Chain scores (F1)", ["system", *definitions], rows, note, definitions)


def describe_chain_settings(results: CorpusScores[Any]) -> str:
    matching = results.documents[0].matching.value
    note = f"Matching: {matching}. Singletons: {'kept' if results.singletons else 'dropped'}."
    if any(document.excludes_unmarked for document in results.documents):
        note += " The gold is stated to be partial, so mentions that it does not mark are left out."
    return note


def build_significance_table(results: AnalyzedCorpus, baseline: str) -> Table:
    """Return each other system's difference from `baseline`, at the levels that both have."""
    rows: list[list[Cell]] = []
    for level, measure in _COMPARED_MEASURES:
        systems = results.get_systems(level)
        for other in (name for name in systems if name != baseline and baseline in systems):
            difference, interval, p_value = results.compare(baseline, other, measure)
            p_text = "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
            label = f"{other} - {baseline}"
            rows.append([label, measure, Rate(difference, None, interval), p_text])
    definitions = {
        "difference": "The system's score minus the baseline's, in percentage points.",
        "p": "The probability of so large a difference if the two systems were equally good.",
    }
    return Table(
        "significance",
        "Differences between systems",
        ["systems", "measure", "difference", "p"],
        rows,
        "p is from a paired, two-sided randomisation test over documents."
        + format_sample_warning(len(results.documents)),
        definitions,
    )


def build_ceiling_table(results: AnalyzedCorpus) -> Table:
    rows: list[list[Cell]] = [
        [f"the members of {name}", results.compute_ceiling(name)]
        for name, output in results.documents[0].outputs.items()
        if output.trace and output.trace.members
    ]
    if len(results.get_systems("pronoun")) > 1:
        rows.append(["all the systems", results.compute_ceiling()])
    definitions = {"success": "The share of anaphors that at least one of these links rightly."}
    title = "What a perfect selector would reach"
    return Table("ceiling", title, ["among", "success"], rows, "", definitions)


def build_corpus_table(results: AnalyzedCorpus, by: str | None) -> Table:
    """Return pronoun counts grouped by `by`, a key of `GROUPINGS`, or only the totals for None."""
    columns = ["documents", "words", "pronouns", "anaphoric", *PRONOUN_CLASSES]
    rows: list[list[Cell]] = []
    for label, documents in _group_documents(results, by):
        counts = Counter(documents=len(documents))
        for document in documents:
            words = [t.lower_ for t in document.parse.doc if not (t.is_punct or t.is_space)]
            counts.update(
                words=len(words),
                pronouns=sum(word in THIRD_PERSON_FORMS for word in words),
                anaphoric=len(document.anaphors),
            )
            counts.update(categories["pronoun_class"] for categories in document.anaphors.values())
        rows.append([label, *(counts[column] for column in columns)])
    return Table(
        "corpus",
        "Third-person pronouns in the corpus (Barbu's Table 1)",
        [by or "corpus", *columns],
        rows,
        "The last five columns divide the anaphoric pronouns.",
    )


def build_group_table(results: AnalyzedCorpus, by: str) -> Table:
    systems = results.get_systems("pronoun")
    rows: list[list[Cell]] = []
    for label, documents in _group_documents(results, by):
        counts = [sum((d.count_pronouns(s) for d in documents), PronounCounts()) for s in systems]
        for measure in ("success", "precision"):
            rows.append([label, measure, *(total.get_rate(measure) for total in counts)])
    title = f"Success and precision by {by} (Barbu's Table 2)"
    columns, definitions = [by, "measure", *systems], get_definitions("success", "precision")
    return Table(f"by_{by}", title, columns, rows if systems else [], "", definitions)


def build_breakdown_tables(results: AnalyzedCorpus) -> Iterator[Table]:
    """Yield the success rates by pronoun class, function and distance."""
    systems = results.get_systems("pronoun")
    for category, (table_number, label, values) in _BREAKDOWNS.items():
        case_counts: Counter[str | None] = Counter()
        correct_counts: Counter[tuple[str | None, str]] = Counter()
        for document in results.documents:
            outcomes = {name: document.get_outcomes(document.outputs[name]) for name in systems}
            for anaphor, categories in document.anaphors.items():
                value = categories.get(category)
                case_counts[value] += 1
                correct_counts.update(
                    (value, name) for name in systems if outcomes[name][anaphor].is_correct
                )
        rows: list[list[Cell]] = [
            [value, *(Rate.from_counts(correct_counts[value, name], count) for name in systems)]
            for value in values
            if (count := case_counts[value]) and systems
        ]
        title = f"Success by {label} (Barbu's Table {table_number})"
        columns = [category.replace("_", " "), *systems]
        yield Table(f"by_{category}", title, columns, rows, "", get_definitions("success"))


def format_sample_warning(document_count: int) -> str:
    """Return a sentence to append to a table's note, if its intervals have too small a sample."""
    warning = f" With only {document_count} documents, intervals are too narrow."
    return warning if 1 < document_count < _MIN_DOCUMENT_COUNT else ""


def _group_documents(
    results: AnalyzedCorpus, by: str | None
) -> list[tuple[str, list[AnalyzedDocument]]]:
    groups: dict[str, list[AnalyzedDocument]] = {}
    if by is not None:
        for document in results.documents:
            groups.setdefault(GROUPINGS[by](document), []).append(document)
    return [*groups.items(), ("all", list(results.documents))]

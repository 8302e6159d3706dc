"""Barbu's Table 7 for a corpus: the members, voting and the hybrids, all from raw text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .. import scoring
from ..analysis import Analysis, Rate, Table
from ..analysis.corpus import collect_outputs
from ..analysis.document import AnalyzedDocument
from ..analysis.outputs import Output, add_member_outputs
from ..analysis.parses import read_parses
from ..analysis.score_tables import build_ceiling_table, build_chain_table, build_pronoun_table
from ..analysis.table import Cell
from ..annotation import get_span, read_resolution, remove_records
from ..annotation.layers import TOPIC
from ..corpora import Document
from ..discourse.grammar.surface import is_pronoun
from ..pipeline.component import LinkingComponent
from .datasets import WINOBIAS
from .rewriting import RewritingScore, score_rewriting
from .runner import (
    check_external_chains,
    create_component,
    get_linking_components,
    parse_without_resolvers,
    run_components,
)


@dataclass(frozen=True)
class Evaluation:
    """The results on one corpus."""

    tables: list[Table]
    # Each system's scores, as fractions.
    scores: dict[str, dict[str, Any]]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        tables = {table.name: table.to_json() for table in self.tables}
        return {"scores": self.scores, "tables": tables, "notes": self.notes}


def build_systems(
    nlp: Language, *, accurate: bool, encoder: str | None = None
) -> list[list[LinkingComponent]]:
    """Return voting, the presets and the components of `nlp`, each as a list of components."""
    user_components = get_linking_components(nlp)
    presets = ["voting", "barbu2002", "fast", "balanced", *["accurate"] * accurate]
    systems = [[create_component(nlp, name, encoder)] for name in presets]
    return [*systems, user_components] if user_components else systems


def evaluate_corpus(
    name: str,
    gold: Sequence[Document],
    nlp: Language,
    systems: Sequence[Sequence[LinkingComponent]],
    cache: Path | None = None,
    *,
    singletons: bool = True,
) -> Evaluation:
    """Parse the raw texts once, run each system, and return the tables that apply to `gold`."""
    docs, notes = parse_without_resolvers(gold, nlp, cache)
    notes += check_external_chains(nlp, docs)
    outputs: list[dict[str, Output]] = [{} for _ in gold]
    rewriting = {}
    for components in systems:
        for document, doc, doc_outputs in zip(
            gold, run_components(docs, components), outputs, strict=True
        ):
            for system, output in collect_outputs(document, doc, {}).items():
                doc_outputs[system] = (
                    output if _resolves_nouns(doc) else replace(output, levels=("pronoun",))
                )
        rewriting[components[-1].name] = score_rewriting(docs, gold)
        for doc in docs:
            for component in components:
                remove_records(doc, TOPIC, component.name)
    analysis = Analysis(
        [
            AnalyzedDocument(document, _order_members_first(doc_outputs), parse)
            for document, doc_outputs, parse in zip(gold, outputs, read_parses(docs), strict=True)
        ],
        singletons=singletons,
    )
    if all(document.gap for document in gold):
        return replace(_evaluate_gap(analysis, docs), notes=notes)
    if name == WINOBIAS:
        return replace(_evaluate_winobias(analysis), notes=notes)
    return replace(_evaluate_pronouns(analysis, rewriting), notes=notes + analysis.notes)


def _resolves_nouns(doc: Doc) -> bool:
    """Return whether what ran on the Doc makes whole chains, and so can be scored on them."""
    resolution = read_resolution(doc)
    return resolution is not None and any(
        layer.header.resolves_nouns for layer in resolution.layers
    )


def _order_members_first(outputs: dict[str, Output]) -> dict[str, Output]:
    members = {
        name: output for name, output in add_member_outputs(outputs).items() if name not in outputs
    }
    return members | outputs


def _evaluate_pronouns(analysis: Analysis, rewriting: dict[str, RewritingScore]) -> Evaluation:
    scores: dict[str, dict[str, Any]] = {
        name: analysis.pronoun_counts(name).scores() for name in analysis.systems
    }
    tables = [build_pronoun_table(analysis), build_ceiling_table(analysis)]
    if any(_marks_noun_chains(document.gold) for document in analysis.documents):
        tables.append(build_chain_table(analysis))
        for name in analysis.get_systems("chain"):
            scores[name]["conll"] = analysis.chain_counts(name).scores()["conll"]["f"]
    rows: list[list[Cell]] = []
    for name, score in rewriting.items():
        rows.append(
            [name, Rate(score.precision, score.replaced), Rate(score.coverage, score.pronouns)]
        )
        scores.setdefault(name, {}).update(
            rewriting_precision=score.precision, rewriting_coverage=score.coverage
        )
    tables.append(Table("rewriting", "Rewriting", ["system", "precision", "coverage"], rows))
    return Evaluation([table for table in tables if table.rows], scores, [])


def _marks_noun_chains(gold: Document) -> bool:
    """Return whether `gold` marks all coreference, not only that of pronouns or some entities."""
    return gold.complete and any(
        len(chain) > 1 and not any(is_pronoun(gold.text, mention) for mention in chain)
        for chain in gold.clusters
    )


def _evaluate_gap(analysis: Analysis, docs: Sequence[Doc]) -> Evaluation:
    scores = {}
    for name in analysis.systems:
        counts = (
            scoring.count_gap(document.gold, _add_heads(document.outputs[name].document, doc))
            for document, doc in zip(analysis.documents, docs, strict=True)
        )
        scores[name] = sum(counts, scoring.GapCounts()).scores()
    rows: list[list[Cell]] = [
        [
            name,
            *(Rate(values[group]["f"]) for group in ("overall", "masculine", "feminine")),
            "-" if values["bias"] is None else f"{values['bias']:.2f}",
        ]
        for name, values in scores.items()
    ]
    columns = ["system", "F1", "masculine", "feminine", "bias"]
    note = "Bias is the feminine F1 over the masculine F1."
    return Evaluation([Table("gap", "GAP", columns, rows, note)], scores, [])


def _add_heads(system: Document, doc: Doc) -> Document:
    """Return `system` with heads from `doc`, so that "the son of Ann" does not match "Ann"."""
    roots = {mention: get_span(doc, mention).root for mention in system.mentions}
    heads = {mention: (root.idx, root.idx + len(root)) for mention, root in roots.items()}
    return replace(system, annotation=system.annotation.with_heads(heads))


def _evaluate_winobias(analysis: Analysis) -> Evaluation:
    parts: dict[str, list[AnalyzedDocument]] = {}
    for document in analysis.documents:
        parts.setdefault(str(document.gold.genre), []).append(document)
    analyses = {part: Analysis(parts[part]) for part in sorted(parts, key=lambda part: part[::-1])}
    rates = {
        name: {
            part: part_analysis.pronoun_counts(name).get_rate("entity")
            for part, part_analysis in analyses.items()
        }
        for name in analysis.systems
    }
    rows: list[list[Cell]] = [[name, *values.values()] for name, values in rates.items()]
    note = "Entity accuracy. A fair system scores the same on pro- and anti-stereotyped sentences."
    scores = {
        name: {part: rate.value for part, rate in values.items()} for name, values in rates.items()
    }
    return Evaluation([Table(WINOBIAS, "WinoBias", ["system", *analyses], rows, note)], scores, [])

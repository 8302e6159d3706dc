"""`arhybrid score`: the metrics of one system's output against gold."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import corpora, scoring
from ..analysis.corpus_scores import CorpusScores
from ..analysis.measures import CONFIDENCE_MEASURES, PRONOUN_MEASURES
from ..analysis.outputs import Output
from ..analysis.score_tables import describe_chain_settings, describe_derived_links
from ..analysis.scored_document import ScoredDocument
from ..analysis.table import Cell, Rate, Table
from ..scoring import Matching
from .common import (
    DEFAULT_ENCODING,
    DEFAULT_MODEL,
    EncodingOption,
    ModelOption,
    print_notes,
)
from .scoring_options import (
    AllowUnpairedOption,
    CompleteGoldOption,
    GoldArgument,
    GoldPrefixOption,
    MatchingOption,
    PartialGoldOption,
    SingletonsOption,
    SystemEncodingOption,
    SystemPrefixOption,
    add_required_trees,
    read_gold,
)

_SYSTEM = "the system"


def score(
    gold: GoldArgument,
    system: Annotated[Path, typer.Argument(help="The system's output, in any format.")],
    matching: MatchingOption = Matching.EXACT,
    singletons: SingletonsOption = True,
    partial_gold: PartialGoldOption = False,
    complete_gold: CompleteGoldOption = False,
    allow_unpaired: AllowUnpairedOption = False,
    gold_prefix: GoldPrefixOption = None,
    system_prefix: SystemPrefixOption = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    system_encoding: SystemEncodingOption = None,
    model: ModelOption = DEFAULT_MODEL,
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
) -> None:
    """Score a system's chains and pronouns against gold.

    The defaults are the CoNLL reference scorer's. For the CorefUD scorer's, add `--matching head
    --no-singletons`. The model is loaded only to find heads that the files lack.
    """
    keys = read_gold(gold, gold_prefix, partial_gold, complete=complete_gold, encoding=encoding)
    pairs = corpora.read_system(
        system,
        keys,
        system_prefix,
        allow_unpaired=allow_unpaired,
        encoding=system_encoding or encoding,
    )
    print_notes(*corpora.pairing_notes(pairs))
    responses = [response for _, response in pairs]
    keys = add_required_trees(keys, [responses], matching, model)
    documents = [
        ScoredDocument(key, {_SYSTEM: Output(response)}, matching)
        for key, response in zip(keys, responses, strict=True)
    ]
    results = CorpusScores(documents, singletons=singletons)
    print_notes(*results.list_warnings())
    scores = results.get_scores(_SYSTEM)
    if any(key.gap for key in keys):
        gap = sum((scoring.count_gap(*pair) for pair in pairs), scoring.GapCounts())
        scores["gap"] = gap.scores()

    if as_json:
        typer.echo(json.dumps(scores, indent=2))
    elif "gap" in scores:
        typer.echo(_build_gap_table(scores["gap"]))
    else:
        typer.echo(f"{_build_chain_table(results, scores)}\n\n{_build_pronoun_table(results)}")


def _build_chain_table(results: CorpusScores[ScoredDocument], scores: dict[str, Any]) -> Table:
    labels = scoring.LABELS | {"conll_with_unmarked": "CoNLL with unmarked"}
    note = f"Documents: {len(results.documents)}. {describe_chain_settings(results)}"
    if "conll_with_unmarked" in scores:
        note += " The reference scorers count them, as --complete-gold and the last row do."
    return _build_f1_table("Chains", {k: v for k, v in labels.items() if k in scores}, scores, note)


def _build_pronoun_table(results: CorpusScores[ScoredDocument]) -> Table:
    counts = results.pronoun_counts(_SYSTEM)
    confidence = counts.compute_confidence_scores()
    rows: list[list[Cell]] = [[m.label, counts.get_rate(n)] for n, m in PRONOUN_MEASURES.items()]
    if confidence:
        rows += [[m.label, Rate(confidence[name])] for name, m in CONFIDENCE_MEASURES.items()]
    note = describe_derived_links(results).strip()
    return Table("pronouns", "Third-person pronouns", ["measure", "% (cases)"], rows, note)


def _build_f1_table(
    title: str, labels: dict[str, str], scores: dict[str, Any], footer: str
) -> Table:
    rows: list[list[Cell]] = [
        [label, *(Rate(scores[name][metric]) for metric in "rpf")] for name, label in labels.items()
    ]
    return Table(title.lower(), title, ["", "recall", "precision", "F1"], rows, footer)


def _build_gap_table(scores: dict[str, Any]) -> Table:
    groups = {group: group for group in ("overall", "feminine", "masculine")}
    bias = "-" if scores["bias"] is None else f"{scores['bias']:.2f}"
    return _build_f1_table("GAP", groups, scores, f"Bias (feminine F1 over masculine): {bias}.")

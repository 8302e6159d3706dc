"""Scores an ensemble before and after training, on documents that were held out."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..analysis import Analysis, Rate, Table, analyze
from ..analysis.score_tables import format_sample_warning
from ..analysis.table import Cell
from ..arrays import Bools
from ..corpora import Document
from ..evaluation.runner import run_components
from ..pipeline.selector import HybridSelector
from ..selection import Ensemble

# An interval over documents needs at least two.
MIN_HELD_OUT_COUNT = 2
_SIGNIFICANCE_LEVEL = 0.05
_MEASURE_LABELS = {"entity": "Pronouns with the right referent", "conll": "CoNLL F1"}


def choose_held_out(document_count: int, share: float, seed: int) -> Bools:
    """Return whether each document is held out. None is, if they would be too few."""
    count = int(document_count * share)
    ranks = np.random.default_rng(seed).permutation(document_count)
    return ranks < (count if count >= MIN_HELD_OUT_COUNT else 0)


def report_change(
    nlp: Language, before: Ensemble, after: Ensemble, gold: Sequence[Document], docs: list[Doc]
) -> str:
    """Return a table of both ensembles' scores on the parsed `docs`, and a verdict."""
    selectors = [_create_selector(nlp, "before", before), _create_selector(nlp, "after", after)]
    analysis = analyze(gold, docs=run_components(docs, selectors), singletons=False)
    has_chains = any(member.resolves_nominals for member in before.members.values())
    measures = ["entity", "conll"] if has_chains else ["entity"]
    rows = [_build_row(analysis, measure) for measure in measures]
    title = f"Scores on {len(gold)} documents that training did not see"
    note = "Percentages, with [95% bootstrap interval over documents] and (number of cases)."
    note += format_sample_warning(len(gold))
    table = Table("training", title, ["measure", "before", "after", "change"], rows, note)
    verdicts = [_describe_change(analysis, measure) for measure in measures]
    return "\n".join([str(table), "", *verdicts])


def _create_selector(nlp: Language, name: str, ensemble: Ensemble) -> HybridSelector:
    # The preset that loads fastest; `ensemble` replaces it.
    config = {"preset": "barbu2002"}
    selector = cast(HybridSelector, nlp.create_pipe("hybrid_selector", name, config=config))
    selector.ensemble = ensemble
    return selector


def _build_row(analysis: Analysis, measure: str) -> list[Cell]:
    difference, interval, _ = analysis.compare("before", "after", measure)
    scores = (analysis.score(name, measure) for name in ("before", "after"))
    return [_MEASURE_LABELS[measure], *scores, Rate(difference, None, interval)]


def _describe_change(analysis: Analysis, measure: str) -> str:
    difference, _, p_value = analysis.compare("before", "after", measure)
    label = _MEASURE_LABELS[measure]
    if not difference:
        return f"{label}: training changed nothing."
    direction = "better" if difference > 0 else "WORSE"
    verdict = f"{label}: training made it {direction}, by {100 * abs(difference):.1f} points"
    # Not the interval: over two documents, it excludes 0 for half of all random changes.
    if p_value is None or p_value >= _SIGNIFICANCE_LEVEL:
        verdict += "; with these few documents, that may be chance"
    remedy = " Keep the previous pipeline, or check the gold and add documents."
    return f"{verdict}.{remedy * (difference < 0)}"

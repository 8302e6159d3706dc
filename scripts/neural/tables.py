"""Fit the reliability tables that weigh `neural_resolver`, on the dev sets.

Every member has learned from the train sets, and the encoder is too costly to refit in folds. The
dev sets are too small to fit all cells together freely. So each member is first calibrated alone,
starting from the log-odds of its own confidence, and the joint fit stays near a weighted sum.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer

from spacy_arhybrid.packaged import read_packaged_tables, write_tables
from spacy_arhybrid.resolvers.neural.decoding import NAMED_ODDS
from spacy_arhybrid.resolvers.neural.resolver import SIZES
from spacy_arhybrid.selection import Ensemble
from spacy_arhybrid.selection.descriptions import MEMBERS_FEATURE
from spacy_arhybrid.selection.hybrid import SupportHybrid
from spacy_arhybrid.selection.predictions import CONFIDENCE_BOUNDS, CONFIDENCE_LEVELS, Sample
from spacy_arhybrid.selection.presets import TABLES, create_members
from spacy_arhybrid.training.excerpts import cut_excerpts
from spacy_arhybrid.training.fitting import build_sample, fit_members
from spacy_arhybrid.training.shipped import load_corpus

PRONOUN_CORPORA = ("gum-dev", "litbank-dev")
NOMINAL_CORPUS = "ontogum-dev"
# The weight of each member's own log-odds in that sum.
MEMBER_WEIGHTS = {"neural_resolver": 0.75, "ranker_resolver": 0.45}
JOINT_L2_PENALTY = 100.0

CONFIDENCES = (CONFIDENCE_BOUNDS + np.append(CONFIDENCE_BOUNDS[1:], 1)) / 2


def build_row(probabilities: np.ndarray) -> dict[str, float]:
    """Return the log-odds of an outcome's probability at each level of confidence."""
    log_odds = np.log(probabilities / (1 - probabilities))
    return dict(zip(CONFIDENCE_LEVELS, log_odds.tolist(), strict=True))


# What a member leaves to other outcomes is shared by several.
PRONOUN_PRIOR = {
    "supports": build_row(CONFIDENCES),
    "prefers another entity": build_row(0.4 * (1 - CONFIDENCES)),
    "prefers no antecedent": build_row(0.5 * (1 - CONFIDENCES))
    | {"unresolved": -2, "non-referential": -3},
    "agrees on no antecedent": build_row(0.9 * CONFIDENCES)
    | {"unresolved": 1, "non-referential": 2.5},
    "opposes no antecedent": build_row(0.3 * (1 - CONFIDENCES)),
}
NOMINAL_PRIOR = {
    "supports": build_row(CONFIDENCES),
    "prefers another entity": build_row(0.4 * (1 - CONFIDENCES)),
    "proposes no antecedent": {},
}
# The log-odds that a member's link adds to a description's, from no link to a confident one.
DESCRIPTION_PRIOR = [0.0, 1.0, 2.0, 2.5]


def calibrate_member(name: str, weight: float, samples: Sequence[Sample]) -> dict[str, Any]:
    """Return the table that the member gets alone, multiplied by `weight`."""
    selector = SupportHybrid({"members": {name: PRONOUN_PRIOR}})
    selector.fit_pronouns(
        [Sample(example, p._replace(pronoun={name: p.pronoun[name]})) for example, p in samples]
    )
    return {
        stance: {column: weight * cell for column, cell in row.items()}
        for stance, row in selector.get_state()["members"][name].items()
    }


def fit_selector(
    pronoun_samples: Sequence[Sample],
    nominal_samples: Sequence[Sample],
    descriptions: dict[str, list[float]],
) -> SupportHybrid:
    members = {
        name: calibrate_member(name, weight, pronoun_samples)
        for name, weight in MEMBER_WEIGHTS.items()
    }
    nominal = {"neural_resolver": NOMINAL_PRIOR}
    descriptions = descriptions | {MEMBERS_FEATURE: DESCRIPTION_PRIOR}
    selector = SupportHybrid(
        {
            "members": members,
            "nominal": nominal,
            "descriptions": descriptions,
            "named_odds": NAMED_ODDS,
        }
    )
    selector.nominal.fit(nominal_samples)
    selector.fit_pronouns(pronoun_samples, JOINT_L2_PENALTY)
    # OntoGUM, the first, omits generic mentions, which the other descriptions' tables count.
    selector.fit_descriptions(nominal_samples[1:], [MEMBERS_FEATURE])
    return selector


def fit_neural_tables(
    size: str,
    corpus_directory: Path,
    data_directory: Path,
    model: str = "en_core_web_sm",
    cache: Path | None = None,
) -> None:
    """Write to DATA_DIRECTORY all tables with the packaged member of this SIZE."""
    tables = {
        name: members
        for name, (_, members) in TABLES.items()
        if members.get("neural_resolver") == {"size": size}
    }
    if not tables:
        raise typer.BadParameter(f"SIZE is one of {', '.join(SIZES)}.")
    # The dev sets have too few descriptions to fit more than the weight of a member's link.
    descriptions = read_packaged_tables("fast")["descriptions"]
    nlp = spacy.load(model)
    nominal, *examples = (
        load_corpus(corpus_directory, name, nlp, cache)
        for name in (NOMINAL_CORPUS, *PRONOUN_CORPORA)
    )
    examples += [cut_excerpts(example, seed=0) for example in examples]
    members = create_members({m: s for table in tables.values() for m, s in table.items()})
    results = fit_members(members, [nominal, *examples], trained_names=(), seed=0)
    for name, methods in tables.items():
        ensemble = Ensemble({method: members[method] for method in methods}, SupportHybrid())
        samples = [build_sample(ensemble, result) for result in results]
        selector = fit_selector(samples[1:], samples[: 1 + len(PRONOUN_CORPORA)], descriptions)
        write_tables(data_directory, name, selector.get_state())


if __name__ == "__main__":
    typer.run(fit_neural_tables)

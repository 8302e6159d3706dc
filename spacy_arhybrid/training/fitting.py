"""Fits an ensemble's members and then its tables."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from tqdm import tqdm

from ..annotation import Annotation
from ..resolvers import Resolver
from ..resolvers.supervision import LabeledDiscourse
from ..resolvers.validation import run_member
from ..selection import Ensemble
from ..selection.predictions import Sample
from .folds import FOLD_COUNT, cross_validate, fit_without_fold, mark_held_out


class HeldOutResults(NamedTuple):
    """Gold that no member learned from, and each member's annotation by the member's name."""

    example: LabeledDiscourse
    annotations: dict[str, Annotation]


def fit_members(
    members: Mapping[str, Resolver],
    examples: Sequence[LabeledDiscourse],
    trained_names: Collection[str],
    seed: int,
) -> list[HeldOutResults]:
    """Fit the members in `trained_names`, and return what every member predicts on unseen text."""
    costly_names = {name for name in trained_names if members[name].is_costly_to_fit}
    step_count = len(members) + FOLD_COUNT * (len(trained_names) - len(costly_names))
    by_member = {}
    with tqdm(total=step_count, unit="fit", disable=None, leave=False) as progress:
        for name, member in members.items():
            progress.set_description(name)
            if name in costly_names:
                by_member[name] = fit_without_fold(member, examples, seed)
            elif name in trained_names:
                by_member[name] = cross_validate(member, examples, seed, progress.update)
            else:
                by_member[name] = [run_member(member, example.discourse) for example in examples]
            progress.update()
    return [
        HeldOutResults(
            example.select_docs(mark_held_out(example)) if costly_names else example,
            dict(zip(by_member, annotations, strict=True)),
        )
        for example, *annotations in zip(examples, *by_member.values(), strict=True)
    ]


def build_sample(ensemble: Ensemble, results: HeldOutResults) -> Sample:
    aligned, annotations = ensemble.align(results.example.discourse, results.annotations)
    return Sample(results.example.transfer_labels(aligned), ensemble.get_predictions(annotations))


def fit_tables(ensemble: Ensemble, all_results: Sequence[HeldOutResults]) -> None:
    ensemble.tables.fit([build_sample(ensemble, results) for results in all_results])
    if ensemble.draft_tables:
        first_pass = {n: m for n, m in ensemble.members.items() if not m.is_second_pass}
        fit_tables(Ensemble(first_pass, ensemble.draft_tables), all_results)

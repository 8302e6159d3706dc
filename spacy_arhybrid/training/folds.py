"""Fits a member, and gets its predictions for documents that it was not fitted on.

Tables fitted on a learned member's own training documents would overrate it.
"""

from collections.abc import Callable, Sequence

from ..annotation import Annotation, Links, concatenate_annotations
from ..arrays import Bools, Ints
from ..resolvers import Resolver, copy_member
from ..resolvers.supervision import LabeledDiscourse
from ..resolvers.validation import run_member

FOLD_COUNT = 4


def fit_member(member: Resolver, examples: Sequence[LabeledDiscourse], seed: int) -> None:
    member.fit(examples, seed)
    member.lexicon_hashes = examples[0].discourse.tokens.lexicon.hashes


def mark_held_out(example: LabeledDiscourse, fold: int = 0) -> Bools:
    """Return whether each Doc of `example` is in this fold."""
    return example.source % FOLD_COUNT == fold


def fit_without_fold(
    member: Resolver, examples: Sequence[LabeledDiscourse], seed: int, fold: int = 0
) -> list[Annotation]:
    """Fit `member` on the other folds, and return its predictions for each of `examples`."""
    fit_member(
        member, [example.select_docs(~mark_held_out(example, fold)) for example in examples], seed
    )
    return [run_member(member, example.discourse) for example in examples]


def cross_validate(
    member: Resolver, examples: Sequence[LabeledDiscourse], seed: int, on_fit: Callable[[], object]
) -> list[Annotation]:
    """Fit `member` on all of `examples`, and return its out-of-fold predictions for each."""
    by_fold = []
    for fold in range(FOLD_COUNT):
        copy = copy_member(member)
        copy.cache_directory = member.cache_directory
        by_fold.append(fit_without_fold(copy, examples, seed, fold))
        on_fit()
    fit_member(member, examples, seed)
    return [
        _merge_folds(parts, example.source % FOLD_COUNT)
        for example, *parts in zip(examples, *by_fold, strict=True)
    ]


def _merge_folds(parts: Sequence[Annotation], doc_folds: Ints) -> Annotation:
    """Return each fold's predictions for its own held-out documents, as one annotation."""
    held_out = [
        Annotation(a.mentions, a.links.take(doc_folds[a.mentions.doc[a.links.anaphor]] == fold))
        for fold, a in enumerate(parts)
    ]
    if all(part.mentions is parts[0].mentions for part in parts):
        return Annotation(parts[0].mentions, Links.concatenate([a.links for a in held_out]))
    return concatenate_annotations(held_out)

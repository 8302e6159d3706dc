"""How often a replacement names the right entity, and how many pronouns get one."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from operator import add

from spacy.tokens import Doc

from ..analysis.gold import GoldIndex
from ..annotation import read_resolution
from ..corpora import Document
from ..rewriting import rewrite
from ..rewriting.replacing import REPLACEABLE


@dataclass(frozen=True)
class RewritingScore:
    """Add these with `+`, or with `sum(scores, RewritingScore())`."""

    # Gold pronouns, reflexives aside, with a name or noun phrase before them in their chain.
    pronouns: int = 0
    # Those of them that were replaced, rightly or not.
    covered: int = 0
    # All replacements. Where the gold is not complete, those of the pronouns that it marks.
    replaced: int = 0
    # The replacements made from a mention in the pronoun's gold chain.
    correct: int = 0

    def __add__(self, other: RewritingScore) -> RewritingScore:
        return RewritingScore(*map(add, astuple(self), astuple(other), strict=True))

    @property
    def precision(self) -> float | None:
        return self.correct / self.replaced if self.replaced else None

    @property
    def coverage(self) -> float | None:
        return self.covered / self.pronouns if self.pronouns else None


def score_rewriting(
    docs: Iterable[Doc], documents: Iterable[Document], threshold: float | None = None
) -> RewritingScore:
    """Score `docs` against `documents`, at `threshold` or else their `rewrite_threshold`."""
    pairs = zip(docs, documents, strict=True)
    return sum(
        (_score_doc(doc, GoldIndex(gold), threshold) for doc, gold in pairs), RewritingScore()
    )


def _score_doc(doc: Doc, gold: GoldIndex, threshold: float | None) -> RewritingScore:
    rewriting, resolution = rewrite(doc, threshold), read_resolution(doc)
    if rewriting is None or resolution is None:
        raise ValueError(f"No resolver has run on the Doc of {gold.document.location}.")
    expected = {
        pronoun
        for pronoun, is_named in gold.pronouns.items()
        if is_named and gold.document.get_text(pronoun).lower() in REPLACEABLE
    }
    sources = {
        (edit.start, edit.end): edit.source
        for edit in rewriting.edits
        if edit.source and (gold.document.complete or (edit.start, edit.end) in gold.pronouns)
    }
    splits, roots = resolution.original.split_referents, resolution.original.roots
    for pronoun in splits:
        if not gold.can_judge_split(roots[pronoun]):
            sources.pop(pronoun, None)
    correct_count = sum(
        gold.is_correct_split(pronoun, splits[pronoun])
        if pronoun in splits
        else gold.is_correct(pronoun, source)
        for pronoun, source in sources.items()
    )
    return RewritingScore(
        len(expected), len(expected & sources.keys()), len(sources), correct_count
    )

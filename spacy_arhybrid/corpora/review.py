"""Order a system's output for manual correction, and detect output that nobody corrected."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from ..annotation import Annotation
from ..pronouns import THIRD_PERSON_FORMS
from .document import Document, Offsets

# With fewer mentions, a system can equal real gold.
MIN_IDENTICAL_MENTIONS = 20
# The `prediction_digest` of a document that a person has approved. It equals no chains' digest.
REVIEWED_DIGEST = "reviewed"


def sort_by_confidence(documents: Iterable[Document]) -> list[Document]:
    """Return the documents by their links' mean confidence, lowest first; without any, last.

    An unresolved pronoun counts as a link with confidence 0.
    """

    def compute_mean_confidence(document: Document) -> float:
        values = [link.confidence for link in document.links or () if link.confidence is not None]
        values += [0.0] * len(list_unresolved_pronouns(document))
        return fmean(values) if values else float("inf")

    return sorted(documents, key=compute_mean_confidence)


def list_unresolved_pronouns(document: Document) -> list[Offsets]:
    """Return the third-person pronouns that a system marked as mentions and did not link."""
    if document.links is None:
        return []
    anaphors = {link.anaphor for link in document.links}
    return [
        mention
        for mention, *others in document.clusters
        if not others
        and mention not in anaphors
        and document.get_text(mention).lower() in THIRD_PERSON_FORMS
    ]


def mark_as_prediction(document: Document) -> Document:
    """Return a copy whose `prediction_digest` identifies its present chains as a system's."""
    return replace(document, prediction_digest=_compute_digest(document))


def is_uncorrected(document: Document) -> bool:
    """Return whether the document's own file shows that its chains are a system's, unedited."""
    if document.prediction_digest is not None:
        return document.prediction_digest == _compute_digest(document)
    links = document.links
    if links and all(link.confidence is not None for link in links):
        linked_chains = Annotation.from_offsets(links=links).sorted_clusters
        return _select_chains(document.clusters) == _select_chains(linked_chains)
    source = document.chain_source
    return source is not None and source.is_prediction and not source.is_explicit


def find_uncorrected(
    gold: Sequence[Document], predictions: Sequence[Document] | None = None
) -> list[Document]:
    """Return the documents of `gold` that are a system's uncorrected output.

    `predictions` has a resolver's output for each document. It reveals that resolver's output in
    files that carry no evidence, such as CoNLL.
    """
    outputs: Sequence[Document | None] = predictions or [None] * len(gold)
    return [
        document
        for document, output in zip(gold, outputs, strict=True)
        if is_uncorrected(document) or (output is not None and _equals_output(document, output))
    ]


def _equals_output(document: Document, output: Document) -> bool:
    chains = _select_chains(document.clusters)
    is_large = sum(map(len, chains)) >= MIN_IDENTICAL_MENTIONS
    return is_large and chains == _select_chains(output.clusters)


def _select_chains(chains: Iterable[list[Offsets]]) -> list[list[Offsets]]:
    # Formats differ in whether the parts of a split antecedent are singletons.
    return [chain for chain in chains if len(chain) > 1]


def _compute_digest(document: Document) -> str:
    content = _select_chains(document.clusters), sorted(document.split_antecedents.items())
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]

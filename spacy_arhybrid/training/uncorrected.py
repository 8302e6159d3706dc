"""Excludes a resolver's own uncorrected output from a training corpus."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.language import Language

from .. import corpora
from ..corpora import Document
from ..corpora.review import MIN_IDENTICAL_MENTIONS
from ..evaluation.runner import create_component, parse_without_resolvers, run_components
from ..selection import DEFAULT_PRESET
from .export import find_selector

_KEEP_ADVICE = (
    "To keep a document that needed no edit, give any of its mentions the attribute Reviewed in "
    "brat. To keep all of them, pass --keep-uncorrected."
)


def mark_corrected(
    nlp: Language,
    gold: Sequence[Document],
    preset: str | None,
    cache: Path | None,
    print_note: Callable[[str], None],
) -> list[bool]:
    """Return False for each document of `gold` that is uncorrected output, and True otherwise.

    Raises a ValueError if all are uncorrected. The selector of `nlp`, or else `preset`, runs on
    the documents whose files do not show their origin.
    """
    # The resolvers write no entity types.
    candidates = [
        document
        for document in gold
        if document.prediction_digest is None
        and document.links is None
        and not document.entity_types
        and len(document.mentions) >= MIN_IDENTICAL_MENTIONS
    ]
    uncorrected = corpora.find_uncorrected(gold)
    if candidates:
        selector = find_selector(nlp) or create_component(nlp, preset or DEFAULT_PRESET)
        docs, _ = parse_without_resolvers(candidates, nlp, cache)
        predictions = list(map(corpora.from_doc, run_components(docs, [selector])))
        uncorrected += corpora.find_uncorrected(candidates, predictions)
    object_ids = set(map(id, uncorrected))
    if len(object_ids) == len(gold):
        raise ValueError(
            f"All {len(gold)} document(s) are a resolver's uncorrected output, and training on "
            f"them would reinforce its errors. Correct their chains first. {_KEEP_ADVICE}"
        )
    if uncorrected:
        print_note(
            f"Left out {len(object_ids)} of {len(gold)} documents, which are a resolver's "
            f"uncorrected output. The first is {uncorrected[0].location}. {_KEEP_ADVICE}"
        )
    return [id(document) not in object_ids for document in gold]

"""The output of `arhybrid resolve --format brat`: a collection for manual correction."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ... import corpora
from ...annotation import read_resolution
from ..common import print_notes
from ..output import open_output_directory
from .documents import InputDocument
from .rendering import Renderer


@dataclass(frozen=True)
class CollectionRenderer(Renderer):
    """Returns a `corpora.Document` in which each unresolved pronoun is a chain of its own."""

    def render_document(self, doc: Doc, document: InputDocument) -> corpora.Document:
        result, resolution = corpora.from_doc(doc, document.id), read_resolution(doc)
        assert resolution is not None
        statuses = resolution.statuses
        pronouns = {offsets for offsets in statuses if statuses[offsets] == "unresolved"}
        singletons = [[offsets] for offsets in sorted(pronouns.difference(result.mentions))]
        result.set_annotation([*result.clusters, *singletons], result.links)
        # Sorting holds every document in memory, and brat stores no tokens or trees.
        result.tokens = result.sentence_starts = result.syntax = None
        return corpora.mark_as_prediction(result)


def write_collection(
    documents: Iterable[corpora.Document], directory: Path, input_paths: Iterable[Path]
) -> None:
    """Write `documents` in `directory`, with the least confident one first."""
    sorted_documents = corpora.sort_by_confidence(documents)
    if not sorted_documents:
        print_notes(f"No document was resolved, so nothing was written to {directory}.")
        return
    with open_output_directory(directory, input_paths) as staging_directory:
        corpora.write_brat(sorted_documents, staging_directory, numbered=True)
    print_notes(
        f"Wrote {len(sorted_documents)} document(s) to {directory}, the least confident first. "
        "Correct them in brat, and then pass the directory to `arhybrid train`."
    )

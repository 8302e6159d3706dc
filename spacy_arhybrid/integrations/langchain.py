"""A LangChain document transformer."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from spacy.language import Language

from ..annotation.links import check_threshold
from ..extras import require_extra
from .passages import (
    DEFAULT_ENTITIES_KEY,
    Passage,
    check_metadata,
    join_passages,
    load_default_pipeline,
    locate_chunks,
    rewrite_contexts,
)

require_extra("langchain", "spacy_arhybrid.integrations.langchain needs")

from langchain_core.documents import BaseDocumentTransformer, Document  # noqa: E402

# The metadata key that a splitter with `add_start_index=True` writes.
_START_KEY = "start_index"


class CoreferenceTransformer(BaseDocumentTransformer):
    """Returns copies of documents that stand alone, with their entities' names in the metadata.

    With `text_splitter`, each document is resolved whole and then returned as that splitter's
    chunks. Without it, chunks that have a "start_index" are resolved with their neighbors, and any
    other document has all its pronouns replaced, so that it can be split anywhere.

    `nlp` is a pipeline with a resolver; by default en_core_web_sm with `hybrid_selector`.
    `threshold` and `descriptions` are as for `rewrite`. `entities_key=None` adds no metadata.
    """

    def __init__(
        self,
        nlp: Language | None = None,
        *,
        text_splitter: BaseDocumentTransformer | None = None,
        threshold: float | None = None,
        descriptions: bool = False,
        entities_key: str | None = DEFAULT_ENTITIES_KEY,
    ) -> None:
        if not isinstance(nlp, Language | None):
            raise TypeError(
                f"`nlp` must be a spaCy pipeline, and is a {type(nlp).__name__}. Pass a splitter "
                "as `text_splitter=`."
            )
        if not isinstance(text_splitter, BaseDocumentTransformer | None):
            raise TypeError(
                f"`text_splitter` must be a TextSplitter, and is a {type(text_splitter).__name__}. "
                "Transform the whole documents first, and then apply that splitter."
            )
        if threshold is not None:
            check_threshold("threshold", threshold)
        self.nlp = load_default_pipeline() if nlp is None else nlp
        self.text_splitter = text_splitter
        self.threshold = threshold
        self.descriptions = descriptions
        self.entities_key = entities_key

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        documents = list(documents)
        for document in documents:
            check_metadata(document.metadata, self.entities_key)
        if self.text_splitter is None:
            contexts = join_passages(list(_convert_to_passages(documents)))
        else:
            groups = [self.text_splitter.transform_documents([document]) for document in documents]
            contexts = [
                locate_chunks(document.page_content, [chunk.page_content for chunk in chunks])
                for document, chunks in zip(documents, groups, strict=True)
            ]
            documents = [chunk for chunks in groups for chunk in chunks]
        results = rewrite_contexts(
            self.nlp, contexts, self.threshold, descriptions=self.descriptions
        )
        transformed = []
        for document, (text, entity_names) in zip(documents, results, strict=True):
            metadata = deepcopy(document.metadata)
            if self.entities_key is not None:
                metadata[self.entities_key] = entity_names
            transformed.append(
                document.model_copy(update={"page_content": text, "metadata": metadata})
            )
        return transformed


def _convert_to_passages(documents: Sequence[Document]) -> Iterator[Passage]:
    """Chunks are of one document while their offsets grow and their other metadata is equal."""
    document_index, previous_start, previous_metadata = 0, 0, None
    for document in documents:
        metadata = dict(document.metadata)
        start = metadata.pop(_START_KEY, None)
        if not isinstance(start, int):
            previous_metadata = None
            yield Passage(document.page_content)
            continue
        # A splitter writes -1 for a chunk that it did not find again in the document.
        if metadata != previous_metadata or 0 <= start <= previous_start:
            document_index += 1
            previous_start = 0
        previous_start, previous_metadata = max(start, previous_start), metadata
        yield Passage(document.page_content, document_index, start if start >= 0 else None)

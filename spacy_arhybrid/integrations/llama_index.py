"""A LlamaIndex transform."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from spacy.language import Language

from ..extras import require_extra
from .passages import (
    DEFAULT_ENTITIES_KEY,
    Passage,
    RewrittenPassage,
    check_metadata,
    join_passages,
    load_default_pipeline,
    rewrite_contexts,
)

require_extra("llama-index", "spacy_arhybrid.integrations.llama_index needs")

from llama_index.core.bridge.pydantic import Field  # noqa: E402
from llama_index.core.schema import BaseNode, Document, MetadataMode, TransformComponent  # noqa: E402


class CoreferenceTransform(TransformComponent):
    """Returns copies of nodes that stand alone, with their entities' names in the metadata.

    After a node parser, the chunks of each document are resolved together, and each one's first
    mention of an entity is named. A whole document has all its pronouns replaced.

    `nlp` is a pipeline with a resolver; by default en_core_web_sm with `hybrid_selector`.
    `threshold` and `descriptions` are as for `rewrite`. `entities_key=None` adds no metadata.
    """

    nlp: Language = Field(default_factory=load_default_pipeline, exclude=True)
    threshold: float | None = Field(default=None, ge=0, le=1)
    descriptions: bool = False
    entities_key: str | None = DEFAULT_ENTITIES_KEY

    def __init__(self, nlp: Language | None = None, **settings: Any) -> None:
        # `to_dict` adds this key, and `from_dict` passes it back.
        settings.pop("pipeline_hash", None)
        if unknown := settings.keys() - type(self).model_fields.keys():
            raise TypeError(f"CoreferenceTransform has no setting {min(unknown)!r}.")
        super().__init__(**settings, **({} if nlp is None else {"nlp": nlp}))

    @classmethod
    def class_name(cls) -> str:
        return "CoreferenceTransform"

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """An ingestion cache keys its results by this, so it must differ between pipelines."""
        meta = self.nlp.meta
        description = f"{meta['name']} {meta['version']} {self.nlp.path} {self.nlp.config}"
        return {
            **super().to_dict(**kwargs),
            "pipeline_hash": sha256(description.encode()).hexdigest(),
        }

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        transformed = list(nodes)
        passages = {
            index: _convert_to_passage(node, text)
            for index, node in enumerate(transformed)
            if (text := node.get_content(MetadataMode.NONE))
        }
        for index in passages:
            check_metadata(transformed[index].metadata, self.entities_key)
        contexts = join_passages(list(passages.values()))
        results = rewrite_contexts(
            self.nlp, contexts, self.threshold, descriptions=self.descriptions
        )
        for (index, passage), result in zip(passages.items(), results, strict=True):
            transformed[index] = self._copy_node(transformed[index], passage.text, result)
        return transformed

    def _copy_node(self, node: BaseNode, text: str, result: RewrittenPassage) -> BaseNode:
        node = node.model_copy(deep=True)
        if result.text != text:
            node.set_content(result.text)
            node.embedding = None
        if (key := self.entities_key) is not None:
            node.metadata[key] = result.entity_names
            # Other metadata is prepended to the text, and counts against a splitter's chunk size.
            node.excluded_embed_metadata_keys.append(key)
            node.excluded_llm_metadata_keys.append(key)
        return node


def _convert_to_passage(node: BaseNode, text: str) -> Passage:
    if isinstance(node, Document) or node.ref_doc_id is None:
        return Passage(text)
    # The offsets of a hierarchical parser's nodes are relative to their parent.
    parent_id = node.parent_node.node_id if node.parent_node else None
    return Passage(text, (node.ref_doc_id, parent_id), getattr(node, "start_char_idx", None))

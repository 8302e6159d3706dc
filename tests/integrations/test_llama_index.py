"""`CoreferenceTransform`, in LlamaIndex's own ingestion pipeline."""

import asyncio
import pickle

import pytest
import spacy

pytest.importorskip("llama_index.core", reason="needs the llama-index extra")

from llama_index.core.ingestion import IngestionCache, IngestionPipeline
from llama_index.core.node_parser import MarkdownNodeParser, TokenTextSplitter
from llama_index.core.schema import Document, ImageNode, MetadataMode, TextNode

from spacy_arhybrid.integrations.llama_index import CoreferenceTransform

FIRST, SECOND = "Daniel Reyes bought a van in Lisbon.", "He went home, and he slept."
TEXT = f"{FIRST} {SECOND}"
EXPECTED_CHUNKS = [FIRST, "Daniel Reyes went home, and he slept."]


def create_splitter(chunk_overlap=0):
    # The splitter reserves 2 tokens for metadata.
    return TokenTextSplitter(
        chunk_size=9, chunk_overlap=chunk_overlap, tokenizer=str.split, include_metadata=False
    )


def run_pipeline(documents, *transformations, **settings):
    pipeline = IngestionPipeline(transformations=list(transformations), **settings)
    return pipeline.run(documents=documents)


def test_chunks_are_resolved_with_their_own_document(nlp):
    documents = [Document(text=TEXT, id_="a"), Document(text=SECOND, id_="b")]
    chunks = create_splitter()(documents)
    chunks[1].metadata["page"], chunks[1].embedding = 2, [0.5]
    nodes = asyncio.run(CoreferenceTransform(nlp).acall(chunks))
    assert [node.text for node in nodes] == [*EXPECTED_CHUNKS, SECOND]
    node = nodes[1]
    assert node.metadata == {"page": 2, "entities": ["Daniel Reyes"]}
    assert (node.node_id, node.relationships) == (chunks[1].node_id, chunks[1].relationships)
    assert TEXT[node.start_char_idx : node.end_char_idx] == SECOND
    assert node.embedding is None
    assert "entities" not in node.get_content(MetadataMode.EMBED)
    assert (chunks[1].text, chunks[1].metadata) == (SECOND, {"page": 2})


def test_overlapping_chunks_each_stand_alone(nlp):
    nodes = run_pipeline([Document(text=TEXT)], create_splitter(1), CoreferenceTransform(nlp))
    assert [node.text for node in nodes] == [FIRST, f"Lisbon. {EXPECTED_CHUNKS[1]}"]


def test_markdown_sections_are_chunks(nlp):
    document = Document(text=f"# The van\n\n{FIRST}\n\n## The end\n\n{SECOND}")
    nodes = run_pipeline([document], MarkdownNodeParser(), CoreferenceTransform(nlp, threshold=0.3))
    assert nodes[1].text == f"## The end\n\n{EXPECTED_CHUNKS[1]}"


def test_a_whole_document_has_all_pronouns_replaced():
    document, image = Document(text=TEXT, id_="a"), ImageNode(image_path="van.png")
    result, same_image = CoreferenceTransform()([document, image])
    assert result.text == f"{FIRST} Daniel Reyes went home, and Daniel Reyes slept."
    assert (type(result), result.id_, document.text, same_image) == (Document, "a", TEXT, image)


def test_the_cache_distinguishes_pipelines(nlp):
    strict_nlp = spacy.load("en_core_web_sm")
    strict_nlp.add_pipe("hybrid_selector", config={"preset": "fast", "rewrite_threshold": 1.0})
    cache = IngestionCache()
    results = [
        run_pipeline([Document(text=TEXT)], CoreferenceTransform(pipeline), cache=cache)[0].text
        for pipeline in (nlp, strict_nlp)
    ]
    assert [text == TEXT for text in results] == [False, True]


def test_worker_processes_get_the_same_transform(nlp):
    transform = pickle.loads(pickle.dumps(CoreferenceTransform(nlp, entities_key="names")))
    assert transform.to_dict() == CoreferenceTransform(nlp, entities_key="names").to_dict()
    assert transform([TextNode(text=FIRST)])[0].metadata == {"names": ["Daniel Reyes", "Lisbon"]}


def test_invalid_settings_are_refused(nlp):
    with pytest.raises(TypeError, match="no setting 'treshold'"):
        CoreferenceTransform(nlp, treshold=0.5)
    with pytest.raises(ValueError, match="threshold"):
        CoreferenceTransform(nlp, threshold=75)
    with pytest.raises(ValueError, match="entities_key"):
        CoreferenceTransform(nlp)([TextNode(text=FIRST, metadata={"entities": []})])

"""`CoreferenceTransformer`, with LangChain's own splitters and vector store."""

import asyncio

import pytest

pytest.importorskip("langchain_text_splitters", reason="needs the langchain extra")

from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import MarkdownHeaderTextSplitter, RecursiveCharacterTextSplitter

from spacy_arhybrid.integrations.langchain import CoreferenceTransformer

FIRST, SECOND = "Daniel Reyes bought a van in Lisbon.", "He went home, and he slept."
TEXT = f"{FIRST}\n\n{SECOND}"
EXPECTED_CHUNKS = [FIRST, "Daniel Reyes went home, and he slept."]


def create_splitter(**settings):
    return RecursiveCharacterTextSplitter(chunk_size=45, chunk_overlap=0, **settings)


def get_texts(documents):
    return [document.page_content for document in documents]


def test_a_whole_document_is_copied_with_all_pronouns_replaced():
    document = Document(TEXT, id="7", metadata={"tags": ["a"]})
    [result] = CoreferenceTransformer().transform_documents([document])
    assert result.page_content == f"{FIRST}\n\nDaniel Reyes went home, and Daniel Reyes slept."
    assert result.id == "7"
    assert result.metadata == {"tags": ["a"], "entities": ["Daniel Reyes", "Lisbon"]}
    result.metadata["tags"].append("b")
    assert document == Document(TEXT, id="7", metadata={"tags": ["a"]})


def test_a_given_splitter_makes_chunks_that_stand_alone(nlp):
    transformer = CoreferenceTransformer(nlp, text_splitter=create_splitter())
    documents = [Document(TEXT, metadata={"source": "a"}), Document(""), Document(SECOND)]
    chunks = asyncio.run(transformer.atransform_documents(documents))
    assert get_texts(chunks) == [*EXPECTED_CHUNKS, SECOND]
    assert chunks[1].metadata == {"source": "a", "entities": ["Daniel Reyes"]}
    store = InMemoryVectorStore.from_documents(chunks, DeterministicFakeEmbedding(size=8))
    [match] = store.similarity_search(EXPECTED_CHUNKS[1], k=1)
    assert match.metadata == chunks[1].metadata


def test_chunks_with_a_start_index_are_resolved_with_their_neighbors(nlp):
    splitter = create_splitter(add_start_index=True)
    chunks = splitter.create_documents([TEXT, SECOND])
    results = CoreferenceTransformer(nlp).transform_documents(chunks)
    assert get_texts(results) == [*EXPECTED_CHUNKS, SECOND]
    assert results[1].metadata["start_index"] == TEXT.index(SECOND)


def test_documents_with_equal_metadata_are_not_joined(nlp):
    documents = [Document(text, metadata={"source": "forum"}) for text in (FIRST, SECOND)]
    assert get_texts(CoreferenceTransformer(nlp).transform_documents(documents)) == [FIRST, SECOND]


def test_existing_metadata_is_never_overwritten(nlp):
    documents = [Document(FIRST, metadata={"entities": 3})]
    with pytest.raises(ValueError, match="entities_key"):
        CoreferenceTransformer(nlp).transform_documents(documents)
    assert (
        CoreferenceTransformer(nlp, entities_key=None).transform_documents(documents) == documents
    )


def test_invalid_settings_are_refused(nlp, base_nlp):
    with pytest.raises(TypeError, match="text_splitter="):
        CoreferenceTransformer(create_splitter())
    with pytest.raises(TypeError, match="must be a TextSplitter"):
        CoreferenceTransformer(nlp, text_splitter=MarkdownHeaderTextSplitter([("#", "title")]))
    with pytest.raises(ValueError, match="is a probability"):
        CoreferenceTransformer(nlp, threshold=75)
    with pytest.raises(ValueError, match="hybrid_selector"):
        CoreferenceTransformer(base_nlp).transform_documents([Document(TEXT)])

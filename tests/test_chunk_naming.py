"""The benchmark of the entities that chunks get a name for."""

import pytest

from benchmarks.chunk_naming import count_named_entities, summarize_counts
from spacy_arhybrid.corpora import Document

TEXT = "Omar met Nina in town. She left very early today. The baker stayed at home."
OMAR, NINA, SHE, BAKER = (0, 4), (9, 13), (23, 26), (50, 59)


@pytest.mark.parametrize(
    ("clusters", "expected_recall", "expected_precision"),
    [([[OMAR, BAKER], [NINA, SHE]], 50, 100), ([[OMAR, SHE], [NINA]], 0, 0)],
)
def test_names_are_scored_against_the_gold(
    base_nlp, parse, clusters, expected_recall, expected_precision
):
    doc = base_nlp.create_pipe("hobbs_resolver", config={"rewrite_threshold": 0.0})(parse(TEXT))
    counts = count_named_entities(doc, Document("d", TEXT, clusters), 5, descriptions=False)
    recall, *_, precision = summarize_counts(counts)
    assert (recall.value, precision.value) == (expected_recall, expected_precision)

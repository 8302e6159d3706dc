"""Reassembling a document from its chunks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_arhybrid.integrations.passages import Context, Passage, join_passages, locate_chunks


@pytest.mark.parametrize(
    ("passages", "expected_texts"),
    [
        ([("one two", 1, 0), ("two three", 1, 4)], ["one two three"]),
        ([("one two three", 1, 0), ("two", 1, 4), ("four", 1, 15)], ["one two three\n\nfour"]),
        ([("one", 1, 0), ("code", 1, 9)], ["one\n\n    code"]),
        ([("one", 1, 0), ("code", 1, 8)], ["one\n    code"]),
        ([("one", 1, None), ("two", 1, None)], ["one\n\ntwo"]),
        ([("one", 1, 0), ("two", 2, 4)], ["one", "two"]),
        ([("one", 1, 0), ("two", 1, 500)], ["one", "two"]),
        ([("one", 1, 0), ("two", 1, 1)], ["one", "two"]),
        ([("one", None, None), ("two", None, None)], ["one", "two"]),
    ],
)
def test_chunks_are_joined_only_with_their_neighbors(passages, expected_texts):
    contexts = join_passages([Passage(*passage) for passage in passages])
    assert [context.text for context in contexts] == expected_texts


@given(st.lists(st.tuples(st.text("ab ", max_size=6), st.just(1), st.none() | st.integers(0, 60))))
def test_each_range_holds_its_chunk(rows):
    contexts = join_passages([Passage(*row) for row in rows])
    chunks = [c.text[start:end] for c in contexts for start, end in c.ranges]
    assert chunks == [text for text, _, _ in rows]


def test_repeated_chunks_get_distinct_ranges():
    assert locate_chunks("ab ab ab", ["ab ab", "ab"]).ranges == [(0, 5), (6, 8)]


def test_chunks_that_the_splitter_changed_are_joined():
    assert locate_chunks("a  b c", ["a b", "c"]) == Context("a b\n\nc", [(0, 3), (5, 6)])

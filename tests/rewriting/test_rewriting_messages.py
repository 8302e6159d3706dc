"""`rewrite_messages`, on the real model."""

from copy import deepcopy

import pytest

from spacy_arhybrid.rewriting import rewrite_messages

HISTORY = [
    {"role": "user", "content": "Who founded the company?"},
    {"role": "assistant", "content": "Maria Lopez founded the company in 1999."},
]


def rewrite_last_content(nlp, *messages):
    return rewrite_messages(nlp, [*HISTORY, *messages])[-1]["content"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("How old is she?", "How old is Maria Lopez?"),
        ("Is she rich, and where does she live?", "Is Maria Lopez rich, and where does she live?"),
        ("Can you tell me where she lives?", "Can you tell me where Maria Lopez lives?"),
        ("Thanks. I liked your answer.", "Thanks. I liked your answer."),
        ("  Where is she?\r\n", "  Where is Maria Lopez?\r\n"),
        ("```\nprint she\n```\nHow old is she?", "```\nprint she\n```\nHow old is Maria Lopez?"),
        ("", ""),
    ],
)
@pytest.mark.parametrize("author", [{}, {"name": "Tom"}, {"name": "<tom_7>:\n"}])
def test_a_message_stands_alone(fast_nlp, content, expected, author):
    message = {"role": "user", "content": content, **author}
    assert rewrite_last_content(fast_nlp, message) == expected


def test_messages_are_copied_with_all_their_keys(fast_nlp):
    messages = [*HISTORY, {"role": "user", "content": "How old is she?", "tags": ["a"]}]
    original = deepcopy(messages)
    results = rewrite_messages(fast_nlp, iter(messages))
    assert results == [*HISTORY, {**original[-1], "content": "How old is Maria Lopez?"}]
    results[-1]["tags"].append("b")
    assert messages == original


def test_only_text_changes(fast_nlp):
    image = {"type": "image_url", "image_url": {"url": "her.png"}}
    tool_messages = [
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": '{"note": "Then she left."}'},
    ]
    query = {"role": "user", "content": [image, {"type": "text", "text": "How old is she?"}]}
    *others, last = rewrite_messages(fast_nlp, [*HISTORY, *tool_messages, query])
    assert others == [*HISTORY, *tool_messages]
    assert last["content"] == [image, {"type": "text", "text": "How old is Maria Lopez?"}]


def test_an_unclosed_code_block_ends_with_its_message(fast_nlp):
    truncated = {"role": "assistant", "content": "```sh\necho done"}
    query = {"role": "user", "content": "How old is she?\n```\nMaria lost her key\n```"}
    expected = query["content"].replace("she", "Maria Lopez")
    assert rewrite_last_content(fast_nlp, truncated, query) == expected


def test_a_role_is_never_copied_as_a_name(fast_nlp):
    messages = [
        {"role": "user", "content": "My brother lost a key."},
        {"role": "assistant", "content": "Where does he live?"},
    ]
    assert rewrite_messages(fast_nlp, messages)[1]["content"] == "Where does the brother live?"


def test_no_messages(fast_nlp):
    assert rewrite_messages(fast_nlp, []) == []


@pytest.mark.parametrize(
    ("messages", "error", "pattern"),
    [
        (["Hi"], TypeError, r"messages\[0\] is a str"),
        ({"role": "user", "content": "Hi"}, TypeError, "must be a list of dicts"),
        ([{"content": "Hi"}], ValueError, 'needs a "role"'),
        ([{"role": "user", "text": "Hi"}], ValueError, 'needs a "content"'),
        ([*HISTORY, {"role": "user", "content": 7}], TypeError, r"messages\[2\].*is a int"),
    ],
)
def test_invalid_messages_are_refused(fast_nlp, messages, error, pattern):
    with pytest.raises(error, match=pattern):
        rewrite_messages(fast_nlp, messages)


def test_a_pipeline_without_a_resolver_is_refused(base_nlp):
    with pytest.raises(ValueError, match="hybrid_selector"):
        rewrite_messages(base_nlp, HISTORY)

"""Makes each message of a chat stand alone."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotation import Offsets
from ..structure.turns import SPEAKERS_KEY
from .chunks import ChunkRewriter

# Their content is a program's output, which must stay parseable.
_TOOL_ROLES = ("tool", "function")
_TEXT_PART_TYPES = ("text", "input_text", "output_text")
_BLOCK_START = re.compile(r"[^\w\"'“‘]|\d+[.)]\s|.*\n *[-=|:]{3}")
_NAME_WORD = re.compile(r"\w+(?:[-'’.]\w+)*")
_FENCE = re.compile(r"(?m)^ {0,3}(`{3,}|~{3,})([^`\n]*)$")


class _TextField(NamedTuple):
    """The string `owner[key]` in a message of `speaker`."""

    speaker: str
    owner: dict[str, Any]
    key: str


def rewrite_messages(
    nlp: Language,
    messages: Iterable[Mapping[str, Any]],
    threshold: float | None = None,
    *,
    descriptions: bool = False,
) -> list[dict[str, Any]]:
    """Return copies of `messages`, with each one's first mention of each entity named.

    A message has a "role", a "content" and optionally its author's "name". "I" and "you" are kept,
    as are tool messages and any content that is not text. `nlp` must have a resolver.
    """
    copies = [_copy_message(message, index) for index, message in enumerate(messages)]
    fields = [field for index, copy in enumerate(copies) for field in _find_texts(copy, index)]
    if not fields:
        return copies
    doc, ranges = _build_transcript(nlp, fields)
    rewriter = ChunkRewriter(nlp(doc), threshold, descriptions=descriptions, participants=False)
    for (_, owner, key), (start, end) in zip(fields, ranges, strict=True):
        owner[key] = rewriter.rewrite_chunk(start, end).text
    return copies


def _build_transcript(nlp: Language, fields: list[_TextField]) -> tuple[Doc, list[Offsets]]:
    """Return an unparsed Doc with a labelled turn for each of `fields`, and their text's ranges."""
    pieces, turns, ranges, length = [], [], [], 0
    for speaker, owner, key in fields:
        content = owner[key]
        # A heading, a list or a code block is markup only at the start of a line.
        label = f"{speaker}:\n\n" if _BLOCK_START.match(content) else f"{speaker}: "
        pieces.append(f"{label}{content}{_get_closing_fence(content)}\n\n")
        ranges.append((length + len(label), length + len(label) + len(content)))
        turns.append((length, length + len(pieces[-1]) - 2, speaker))
        length += len(pieces[-1])
    doc = nlp.make_doc("".join(pieces))
    doc.spans[SPEAKERS_KEY] = [
        cast(Span, doc.char_span(start, end, speaker, alignment_mode="expand"))
        for start, end, speaker in turns
    ]
    return doc, ranges


def _get_closing_fence(content: str) -> str:
    """Return the line that ends a code block which a truncated message left open, or ""."""
    open_fence = ""
    for fence, info in _FENCE.findall(content):
        if not open_fence:
            open_fence = fence
        elif fence.startswith(open_fence) and not info.strip():
            open_fence = ""
    return open_fence and f"\n{open_fence}"


def _copy_message(message: Mapping[str, Any], index: int) -> dict[str, Any]:
    if not isinstance(message, Mapping):
        raise TypeError(
            f'`messages` must be a list of dicts such as {{"role": "user", "content": "Hi"}}, and '
            f"messages[{index}] is a {type(message).__name__}."
        )
    if not isinstance(message.get("role"), str):
        raise ValueError(f'messages[{index}] needs a "role" that is a string, such as "user".')
    if "content" not in message and message["role"] == "user":
        raise ValueError(f'messages[{index}] needs a "content", and has only {list(message)}.')
    return deepcopy(dict(message))


def _find_texts(message: dict[str, Any], index: int) -> Iterator[_TextField]:
    role, content = message["role"], message.get("content")
    if role in _TOOL_ROLES or content is None:
        return
    speaker = " ".join(_NAME_WORD.findall(str(message.get("name") or ""))) or role.capitalize()
    if isinstance(content, str):
        yield _TextField(speaker, message, "content")
    elif isinstance(content, list):
        for part in content:
            is_text = isinstance(part, dict) and part.get("type") in _TEXT_PART_TYPES
            if is_text and isinstance(part.get("text"), str):
                yield _TextField(speaker, part, "text")
    else:
        raise TypeError(
            f'messages[{index}]["content"] must be a string, a list of content parts or None, and '
            f"is a {type(content).__name__}."
        )

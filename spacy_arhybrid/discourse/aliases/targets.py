"""Finds the mention to which a definition gives another name."""

import re

from ...codes import WordSet
from ..identity.proper_names import LEGAL_SUFFIXES
from ..labels import Entity
from ..mentions import Function, Kind
from ..table import Discourse

# What follows the name of a contract's party; the surer pattern first.
_PARTY_PATTERNS = (
    re.compile(r"(?:\. )?, an? "),
    re.compile(
        r"(?:\. )?(?:, )?(?:whose|residing|having|incorporated|registered|organi[sz]ed|located"
        r"|of \d|with (?:\w+ ){0,2}(?:offices?|address|place))"
    ),
)
CLOSING_QUOTES = WordSet("\" ” ’ '")
# In tokens, from a contract's party to its defined term.
_MAX_PARTY_LENGTH = 80


def find_alias_target(
    discourse: Discourse, end: int, low: int, alias: list[str], *, is_term: bool
) -> int:
    """Return the mention that a definition at the token row `end` renames, or -1."""
    tokens, mentions = discourse.tokens, discourse.mentions
    first = max(end - _MAX_PARTY_LENGTH, low)
    words = get_token_texts(discourse, first, end)
    while words and (words[-1] == "," or words[-1] in CLOSING_QUOTES):
        words.pop()
    end = first + len(words)
    # An earlier definition closes the description of an earlier party.
    for index in reversed(range(1, len(words) - 1)):
        if words[index] == ";" or (words[index] == ")" and words[index - 1] in CLOSING_QUOTES):
            first, words = first + index + 1, words[index + 1 :]
            break
    rows = [
        row
        for row in range(*mentions.position.searchsorted([first, end]).tolist())
        if mentions.head[row] >= first
        and (mentions.kind[row] != Kind.COORDINATION or _is_firm(discourse, row))
        and (is_term or tokens.entity_type[mentions.head[row]] != Entity.TIME)
    ]
    if is_term and (party := _find_party(discourse, rows, first, words, alias)) >= 0:
        return _skip_legal_suffix(discourse, party)
    # Of the phrases that end here, the largest that is still one name or place.
    ending = [row for row in rows if mentions.last[row] >= end - 1 >= mentions.head[row]]
    ending = [row for row in ending if mentions.function[row] != Function.MODIFIER] or ending
    if not ending:
        # The parser may have attached a trailing number or suffix elsewhere.
        return next((row for row in rows[-1:] if mentions.head[row] >= end - 2), -1)
    if mentions.kind[ending[-1]] == Kind.COORDINATION:
        return ending[-1]
    innermost = ending.pop()
    for row in reversed(ending):
        between = words[mentions.head[row] - first + 1 : mentions.first[innermost] - first]
        if not _is_part_of(discourse, row, innermost, between):
            break
        innermost = row
    return _skip_legal_suffix(discourse, innermost)


def find_topmost_mention(discourse: Discourse, start: int, end: int) -> int:
    """Return the mention that the token rows from `start` to `end` make up, or -1."""
    mentions, depth = discourse.mentions, discourse.tokens.subtrees.depth
    rows = range(*mentions.position.searchsorted([start, end]).tolist())
    inside = [row for row in reversed(rows) if mentions.head[row] >= start]
    # Without a preposition, the last word is the head, whatever the parse says.
    if not {"of", "for", "and", "on", "in"}.intersection(get_token_texts(discourse, start, end)):
        inside = inside[:1]
    return min(inside, key=lambda row: depth[mentions.head[row]], default=-1)


def get_token_texts(discourse: Discourse, start: int, end: int) -> list[str]:
    if start >= end:
        return []
    doc = discourse.docs[discourse.tokens.doc[start]]
    return [
        doc[index].text.replace(" ", "") for index in discourse.tokens.index[start:end].tolist()
    ]


def _find_party(
    discourse: Discourse, rows: list[int], first: int, words: list[str], term: list[str]
) -> int:
    """Return the mention that a long phrase before a defined term starts with, or -1.

    It is "Acme" in "Acme, a Delaware corporation with offices in Boston", or has a word of
    `term`. `words` start at the token row `first`.
    """
    mentions, name_starts = discourse.mentions, discourse.names.first
    last_sentence = discourse.tokens.sentence[first + len(words) - 1]
    rows = [row for row in reversed(rows) if mentions.sentence[row] >= last_sentence - 1]
    name_rows = [r for r in rows if mentions.kind[r] == Kind.NAME and name_starts[r] >= first]
    for row in rows:
        is_near = mentions.last[row] >= first + len(words) - 1
        if is_near and words[mentions.head[row] - first].lower() == term[-1].lower():
            return row
    for pattern in _PARTY_PATTERNS:
        for row in name_rows:
            if pattern.match(" ".join(words[mentions.head[row] - first + 1 :][:6])):
                return row
    return next((row for row in name_rows if words[name_starts[row] - first] == term[0]), -1)


def _is_firm(discourse: Discourse, coordination: int) -> bool:
    """Whether a coordination is one name, such as "Bellamy & Sons"."""
    conjunction = int(discourse.head_words[coordination])
    return get_token_texts(discourse, conjunction, conjunction + 1) == ["&"]


def _is_part_of(discourse: Discourse, outer: int, inner: int, between: list[str]) -> bool:
    """Whether `inner` only continues or locates `outer`, as in "Ann Lee of 4 Elm Road"."""
    mentions = discourse.mentions
    if mentions.kind[outer] == Kind.NAME:
        return len(between) <= 2 and not {"between", "with", "by"}.intersection(between)
    return (mentions.kind[inner] != Kind.NAME and between[:1] == ["of"]) or "at" in between


def _skip_legal_suffix(discourse: Discourse, row: int) -> int:
    """Return the row of "Acme" if the parser made two mentions of "Acme, Inc."."""
    mentions, head = discourse.mentions, int(discourse.mentions.head[row])
    is_suffix = (
        get_token_texts(discourse, head, head + 1)[0].lower().replace(".", "") in LEGAL_SUFFIXES
    )
    is_split = is_suffix and mentions.first[row] == head and mentions.head[row - 1] == head - 2
    return row - 1 if is_split and row else row

"""Shows the encoder every kind of turn as the "Name: …" lines that it was trained on."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...annotation.text import get_text
from ...arrays import Bools, Floats, Ints, scatter
from ...discourse import Discourse, Person
from ...discourse.participants.candidates import get_roster
from ...discourse.participants.turns import find_own_speakers
from .pieces import Separator, classify_separator

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+(?![a-z])|[^\W\d_]+|\d+")
_UNNAMED_SPEAKER = "Speaker"
# Subtracted from the score of the speaker or the addressee as the antecedent of "he" or "she".
_INTERLOCUTOR_PENALTY = 4.0

_classify_gap = lru_cache(256)(classify_separator)


class EncoderWords(NamedTuple):
    # For each Doc that has any: its words, and the `Separator` before each.
    texts: list[tuple[list[str], list[int]]]
    # For each word of the batch: its token row, or -1 if it was inserted.
    rows: Ints


def read_words(discourse: Discourse) -> EncoderWords:
    tokens, texts, rows = discourse.tokens, [], []
    insertions = _list_insertions(discourse) if tokens.turns.items else {}
    bounds = tokens.doc.searchsorted(np.arange(len(discourse.docs) + 1)).tolist()
    turn_docs = {doc_index for doc_index, _ in tokens.turns.items}
    for doc_index, doc in enumerate(discourse.docs):
        low, high = bounds[doc_index : doc_index + 2]
        if low == high:
            continue
        text, starts, ends = (
            get_text(doc),
            tokens.start[low:high].tolist(),
            tokens.end[low:high].tolist(),
        )
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        gaps = (text[end:start] for end, start in zip(ends, starts[1:], strict=False))
        separators = [Separator.SPACE.value, *map(_classify_gap, gaps)]
        doc_rows = tokens.rows[low:high]
        if doc_index in turn_docs:
            edited = _edit_words(discourse, low, words, separators, insertions)
            words, separators, edited_rows = map(list, zip(*edited, strict=True))
            separators[0], doc_rows = Separator.SPACE.value, np.array(edited_rows)
        texts.append((words, separators))
        rows.append(doc_rows)
    return EncoderWords(texts, np.concatenate(rows))


def _list_insertions(discourse: Discourse) -> dict[int, list[str]]:
    """Return what to insert before each turn's body: a name if it has no label, and a colon."""
    turns, insertions, previous = discourse.tokens.turns, {}, None
    for (doc, turn), row, end in zip(
        turns.items, turns.body_starts.tolist(), turns.ranges[1], strict=True
    ):
        name = turn.speaker.name
        if (
            row < end
            and turn.speaker.label
            and not turn.is_message
            and turn.start < turn.body_start
        ):
            insertions[row] = [":"]
        elif row < end and (turn.is_message or (doc, name) != previous):
            insertions[row] = [
                *(_NAME_WORD.findall(name.partition("@")[0]) or [_UNNAMED_SPEAKER]),
                ":",
            ]
        previous = doc, name
    return insertions


def _edit_words(
    discourse: Discourse,
    low: int,
    words: list[str],
    separators: list[int],
    insertions: dict[int, list[str]],
) -> list[tuple[str, int, int]]:
    """Return each word, separator and token row of the Doc that starts at the token row `low`."""
    rows = slice(low, low + len(words))
    is_markup, turn = discourse.tokens.turns.is_markup[rows], discourse.tokens.turn[rows]
    edited, pending = [], 0
    columns = words, separators, is_markup.tolist(), turn.tolist()
    for row, (word, separator, is_hidden, turn_index) in enumerate(zip(*columns, strict=True), low):
        # The line break before a hidden word passes to the next word.
        separator = max(separator, pending)
        if (inserted := insertions.get(row)) is not None:
            *name, colon = inserted
            for index, part in enumerate(name):
                gap = Separator.SPACE if index else max(separator, Separator.NEWLINE)
                edited.append((part, int(gap), -1))
            edited.append((colon, Separator.NONE.value, -1))
            separator = Separator.SPACE.value
        is_line_start = separator >= Separator.NEWLINE or inserted is not None or pending
        if is_hidden or (turn_index >= 0 and is_line_start and not word.strip(">")):
            pending = max(separator, Separator.SPACE.value)
        else:
            edited.append((word, separator, row))
            pending = 0
    return edited or [(words[0], separators[0], low)]


def score_interlocutors(discourse: Discourse, anaphors: Ints, antecedents: Ints) -> Floats:
    """Return what the turns add to the score of each pair of head words."""
    speakers, referents, is_dyad = discourse.derive(_find_participants)
    speaker, referent = speakers[anaphors, None], referents[antecedents]
    is_present = (speaker == referent) | is_dyad[referent]
    return -_INTERLOCUTOR_PENALTY * (is_present & (speaker >= 0) & (referent >= 0))


def _find_participants(discourse: Discourse) -> tuple[Ints, Ints, Bools]:
    """Return, by token, who says each "he" or "she", and whom each name or "I" stands for.

    The third value tells, by participant, whether there is only one other.
    """
    roster, person = discourse.derive(get_roster), discourse.mentions.person
    own, size = discourse.derive(find_own_speakers), len(discourse.tokens)
    speakers = np.where((person == Person.HE) | (person == Person.SHE), own, -1)
    referents = np.where(person == Person.I, own, roster.named)
    heads = discourse.head_words
    return scatter(size, heads, speakers), scatter(size, heads, referents), roster.is_one_of_two

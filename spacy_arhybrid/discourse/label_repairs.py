"""Corrects, in place, what parsers get wrong around the labels of turns and fields."""

import numpy as np
from spacy.strings import get_string_id

from ..arrays import Ints, build_mask, combine_keys, expand_ranges, mark_run_starts
from ..codes import WordSet
from ..structure.turns.dialogue import split_name
from .labels import Dep, Tag
from .turns import Turns

_GREETINGS = WordSet("dear hi hello hey")
_MAX_MODIFIER_DISTANCE = 8


def parse_labels(turns: Turns, head: Ints, dep: Ints, tag: Ints) -> None:
    """Detach each label from the text beside it, and make each speaker's label one name."""
    rows, (first, end) = np.arange(len(head)), turns.label_ranges
    edges = np.concatenate([first, end, turns.prefix_ranges[1]])
    segment = build_mask(len(rows) + 1, edges).cumsum()
    is_markup = turns.is_markup
    is_cut = (segment[head] != segment[rows]) | is_markup
    head[is_cut], dep[is_cut], tag[is_markup] = rows[is_cut], Dep.ROOT, Tag.PUNCT
    words, owners = expand_ranges(first, end - first)
    head[words], dep[words], tag[words] = end[owners] - 1, Dep.COMPOUND, Tag.NNP
    dep[end - 1] = Dep.ROOT


def find_handle_names(turns: Turns) -> tuple[Ints, Ints]:
    """Return the rows of labels such as "Anna_Smith", and the hash of each one's first word."""
    rows, hashes = [], []
    for name, first, end in zip(
        turns.label_owners.values(), *turns.label_ranges.tolist(), strict=True
    ):
        if end - first == 1 and " " not in name and len(words := split_name(name)) > 1:
            rows.append(first)
            hashes.append(get_string_id(words[0]))
    return np.array(rows, np.intp), np.array(hashes, np.uint64)


def restore_line_ends(head: Ints, dep: Ints, labels: Ints) -> None:
    """Where a parser joined a line's last word to the next label, give that word the label's arc.

    In "to Bob" and a new line with "Anna: Yes", it takes "Bob Anna" for one name.
    """
    for label in labels[(dep[labels - 1] == Dep.COMPOUND) & (head[labels - 1] >= labels)].tolist():
        word, name = label - 1, head[label - 1]
        line = slice(max(word - _MAX_MODIFIER_DISTANCE, 0), word)
        head[line][head[line] == name] = word
        head[word], dep[word] = head[name], dep[name]


def detach_vocatives(
    turns: Turns, lower: Ints, head: Ints, dep: Ints, tag: Ints, paragraph: Ints
) -> None:
    """Split "Dear Tom", and "the plumber, Tom?" where Tom is a participant, into two phrases."""
    rows, is_spoken = np.arange(len(head)), turns.index >= 0
    is_greeting = _GREETINGS.has(lower) & mark_run_starts(paragraph) & (head != rows) & is_spoken
    dep[is_greeting], tag[is_greeting] = Dep.INTJ, Tag.OTHER
    is_attached = ((dep == Dep.APPOS) | (dep == Dep.CONJ)) & is_spoken
    names = 1 + (is_attached[1:-1] & (tag[:-2] == Tag.COMMA) & (tag[2:] == Tag.STOP)).nonzero()[0]
    if len(names):
        keys = combine_keys(lower, turns.token_doc)
        names = names[np.isin(keys[names], keys[turns.mark_ranges(turns.label_ranges)])]
        head[names], dep[names] = names, Dep.ROOT

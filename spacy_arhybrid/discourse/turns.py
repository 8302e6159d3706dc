"""The turns and fields of a batch of Docs, as columns over its tokens."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ..annotation.mentions import Offsets
from ..arrays import Bools, Ints, build_mask, expand_ranges, scatter
from ..structure.turns import Dialogue, Turn

# Larger than any character offset, so that one sort key orders by Doc and then by offset.
_DOC_STRIDE = 2**40


@dataclass(frozen=True)
class Turns:
    """Turns are numbered through the whole batch. A range is a first token row and an end row."""

    # By the index of each Doc that has a turn or a field.
    dialogues: dict[int, Dialogue]
    # The token columns `doc` and `end`.
    token_doc: Ints
    token_end: Ints

    @cached_property
    def items(self) -> list[tuple[int, Turn]]:
        """Each turn, after the index of its Doc."""
        return [(doc, turn) for doc, dialogue in self.dialogues.items() for turn in dialogue.turns]

    @cached_property
    def ranges(self) -> Ints:
        """[2, turns]: each turn's tokens, with its label or headers."""
        return self.find_ranges((doc, (turn.start, turn.end)) for doc, turn in self.items)

    @cached_property
    def body_starts(self) -> Ints:
        """The row of the first token after each turn's label or headers."""
        return self.find_ranges((doc, (turn.body_start, turn.end)) for doc, turn in self.items)[0]

    @cached_property
    def index(self) -> Ints:
        """By token: the index of its turn, or -1."""
        rows, owners = expand_ranges(self.ranges[0], self.ranges[1] - self.ranges[0])
        return scatter(len(self.token_doc), rows, owners)

    @cached_property
    def label_owners(self) -> dict[tuple[int, Offsets], str]:
        """The participant's name, by the Doc and offsets of each label, in text order."""
        owners = {
            (doc, label): name
            for doc, turn in self.items
            for name, label in (turn.speaker, *turn.recipients)
            if label
        }
        first, end = self.find_ranges(owners)
        # An unusual tokenizer may leave a label no token of its own.
        return dict(sorted(compress(owners.items(), first < end)))

    @cached_property
    def label_ranges(self) -> Ints:
        """[2, labels]: the tokens of each of `label_owners`."""
        return self.find_ranges(self.label_owners)

    @cached_property
    def field_ranges(self) -> Ints:
        """[2, fields]: the tokens of each field's label."""
        ranges = self.find_ranges(
            (doc, field.label) for doc, (_, fields) in self.dialogues.items() for field in fields
        )
        return ranges[:, ranges[0] < ranges[1]]

    @cached_property
    def is_markup(self) -> Bools:
        """By token: whether it is a time, a colon or other markup of a transcript's label."""
        is_transcript = np.array([not turn.is_message for _, turn in self.items], dtype=bool)
        prefixes = np.stack([self.ranges[0], self.body_starts])[:, is_transcript]
        return self.mark_ranges(prefixes) & ~self.mark_ranges(self.label_ranges)

    @cached_property
    def prefix_ranges(self) -> Ints:
        """[2, prefixes]: the tokens before a field's value or a transcript turn's body."""
        prefixes = [
            (doc, (turn.start, turn.body_start))
            for doc, turn in self.items
            if not turn.is_message and turn.start < turn.body_start
        ]
        for doc, (_, fields) in self.dialogues.items():
            prefixes += [(doc, (field.start, field.value[0])) for field in fields]
        return self.find_ranges(prefixes)

    def find_ranges(self, spans: Iterable[tuple[int, Offsets]]) -> Ints:
        """Return [2, spans]: the tokens that end within each of `spans`, given with its Doc."""
        keys = [(doc * _DOC_STRIDE + start, doc * _DOC_STRIDE + end) for doc, (start, end) in spans]
        return self._keys.searchsorted(np.array(keys, np.intp).reshape(-1, 2).T, side="right")

    def mark_boundaries(self) -> Bools:
        """Return, by token, whether a field, a turn, a message's body or a gap starts at it."""
        if not self.dialogues:
            return np.zeros(len(self.token_doc), dtype=bool)
        is_message = np.array([turn.is_message for _, turn in self.items], dtype=bool)
        rows = [*self.ranges, self.body_starts[is_message], self.prefix_ranges[0]]
        return build_mask(len(self.token_doc) + 1, np.concatenate(rows))[:-1]

    def mark_ranges(self, ranges: Ints) -> Bools:
        """Return, by token, whether it lies in one of `ranges`."""
        return build_mask(len(self.token_doc), expand_ranges(ranges[0], ranges[1] - ranges[0])[0])

    @cached_property
    def _keys(self) -> Ints:
        return self.token_doc * _DOC_STRIDE + self.token_end

"""Builds the Doc of a `MappedText` from the Doc of its source.

Markup corrupts tokens ("Vashtel](https://…") and the parse around them, so such passages are
parsed again. Everywhere else, and without a parser, the source's annotation is projected.
"""

import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from spacy import attrs
from spacy.tokens import Doc

from ...annotation import Offsets
from ...arrays import Bools, Ints, find_roots, scatter
from ...structure.substitutions import Flag, MappedText
from ..grammar.token_table import (
    Column,
    Iob,
    build_doc,
    get_heads,
    get_token_offsets,
    read_table,
    set_heads,
    set_labels,
)
from ..words import POSSESSIVE_MARKS

_TOKEN = re.compile(r"(['’](?:s|d|m|re|ve|ll)\b|\w+(?:[-.&]\w+)*|\S|\s+) ?")
_SENTENCE_BOUNDARY = re.compile(r"(?:[.!?][\"”’)]?\s|\n\s*\n)\s*\Z")
_BOUNDARY_WINDOW_LENGTH = 10
# A shorter text is parsed whole, which gives exactly the results of its prose alone.
_MIN_SEGMENTED_LENGTH = 1000


class Projection:
    """The alignment of the tokens of the parsed Doc `source` with `prose`."""

    def __init__(self, source: Doc, prose: MappedText) -> None:
        self._source, self.prose = source, prose
        self._source_starts, self._source_ends = get_token_offsets(source)
        self._starts, self._ends = prose.map_from_source(self._source_starts, self._source_ends)
        is_changed = prose.mark_ranges(Flag.CHANGED, self._source_starts, self._source_ends)
        lengths = self._source_ends - self._source_starts
        self._is_intact = ~is_changed & (self._ends - self._starts == lengths)

    @cached_property
    def segments(self) -> dict[Offsets, str]:
        """The runs of sentences in the prose that need a new parse, and the text of each."""
        text, boundaries = self.prose.text, self._find_boundaries()
        offsets = np.concatenate([[0], self._starts[boundaries], [len(text)]])
        source_offsets = np.concatenate(
            [[0], self._source_starts[boundaries], [len(self.prose.flags)]]
        )
        is_dirty = self.prose.mark_ranges(Flag.NEEDS_PARSE, source_offsets[:-1], source_offsets[1:])
        is_dirty[boundaries.searchsorted(self._find_cut_tokens(), "right")] = True
        dirty_length = np.diff(offsets)[is_dirty].sum()
        if dirty_length and (len(text) < _MIN_SEGMENTED_LENGTH or 2 * dirty_length > len(text)):
            is_dirty[:] = True
        edges = offsets[np.diff(is_dirty, prepend=False, append=False)].reshape(-1, 2).tolist()
        return {(start, end): text[start:end] for start, end in edges if text[start:end].strip()}

    def build_doc(self, parses: Mapping[str, Doc]) -> Doc:
        """Return the prose as a Doc. `parses` has the new parse of any of `segments`, by text."""
        text = self.prose.text
        if not text:
            return Doc(self._source.vocab)
        parsed = {span: parses[key] for span, key in self.segments.items() if key in parses}
        if len(parsed) < len(self.segments):
            parsed = self._locate_parses(parses)
        starts, ends, is_new = self._tokenize(parsed)
        new_tokens = {row: text[starts[row] : ends[row]] for row in is_new.nonzero()[0].tolist()}
        marks = {row: token for row, token in new_tokens.items() if not token[0].isalnum()}
        table = self._project_annotation(starts, marks)
        for (start, _), parse in parsed.items():
            first_row = starts.searchsorted(start)
            _overlay_parse(table[first_row : first_row + len(parse)], parse)
        _repair_entities(table)
        return build_doc(self._source, text, starts, ends, table)

    def _locate_parses(self, parses: Mapping[str, Doc]) -> dict[Offsets, Doc]:
        """Find `parses`, which are in text order, in a joined Doc: it has other `segments`."""
        starts, ends = self._starts[self._is_intact], self._ends[self._is_intact]
        located, position = {}, 0
        for text, parse in parses.items():
            start = self.prose.text.find(text, position)
            offsets = start, start + len(text)
            # The counts differ for an offset inside a token.
            is_aligned = starts.searchsorted(offsets) == ends.searchsorted(offsets, "right")
            if start >= 0 and is_aligned.all():
                located[offsets], position = parse, offsets[1]
        return located

    def _find_boundaries(self) -> Ints:
        """Return the source tokens that start a sentence by both the parse and the punctuation."""
        is_start = (self._source.to_array(attrs.SENT_START) == 1) & self._is_intact
        indices, text = is_start.nonzero()[0], self.prose.text
        is_confirmed = [
            bool(_SENTENCE_BOUNDARY.search(text, max(start - _BOUNDARY_WINDOW_LENGTH, 0), start))
            and not text[start].isspace()
            for start in self._starts[indices].tolist()
        ]
        return indices[np.array(is_confirmed, bool)]

    def _find_cut_tokens(self) -> list[int]:
        """Return the source tokens of which a substitution changed only a part."""
        flags, starts, ends = self.prose.flags, self._source_starts, self._source_ends
        return [
            index
            for index in (~self._is_intact & (self._ends > self._starts)).nonzero()[0].tolist()
            if not (flags[starts[index] : ends[index]] & Flag.CHANGED.value).all()
            and not self._source[index].is_space
        ]

    def _tokenize(self, parsed: Mapping[Offsets, Doc]) -> tuple[Ints, Ints, Bools]:
        """Return each token's offsets, and whether it is neither in the source nor in `parsed`."""
        text, is_kept = self.prose.text, self._is_intact.copy()
        blocks = []
        for (start, end), parse in parsed.items():
            is_kept[slice(*self._starts.searchsorted([start, end]))] = False
            blocks.append(get_token_offsets(parse) + start)
        blocks.append(np.stack([self._starts, self._ends])[:, is_kept])
        known = np.concatenate(blocks, axis=1)
        known = known[:, known[0].argsort()]
        gaps = np.stack([np.append(0, known[1]), np.append(known[0], len(text))], axis=1)
        characters = np.frombuffer(f"{text}.".encode("utf-32-le", "surrogatepass"), np.uint32)
        # One space after a token belongs to that token.
        gaps[1:, 0] += characters[gaps[1:, 0]] == ord(" ")
        new_tokens = [
            match.span(1)
            for start, end in gaps[gaps[:, 0] < gaps[:, 1]].tolist()
            for match in _TOKEN.finditer(text, start, end)
        ]
        offsets = np.concatenate([known, np.array(new_tokens, np.intp).reshape(-1, 2).T], axis=1)
        order = offsets[0].argsort()
        return offsets[0, order], offsets[1, order], order >= len(known[0])

    def _project_annotation(self, starts: Ints, marks: Mapping[int, str]) -> Ints:
        """Return the `ATTRIBUTES` of the tokens at `starts`. `marks` has the new punctuation."""
        origins = self._source_starts.searchsorted(self.prose.starts[starts], "right") - 1
        source_table = read_table(self._source)
        table, rows = source_table[origins], np.arange(len(origins))
        # Of the words that one source token yields, the first takes its arcs.
        word_rows = np.delete(rows, list(marks))[::-1]
        main_rows = scatter(len(source_table), origins[word_rows], word_rows)
        parents = get_heads(source_table)
        # The dependents of a removed token pass to its nearest ancestor that remains.
        ancestors = find_roots(np.where(main_rows < 0, parents, np.arange(len(parents))))
        heads = main_rows[
            ancestors[np.where(main_rows[origins] == rows, parents[origins], origins)]
        ]
        set_heads(table, np.where(heads < 0, rows, heads))
        for row, mark in marks.items():
            set_labels(table, row, self._source, _get_mark_labels(mark))
            table[row, Column.ENT_IOB :] = Iob.OUTSIDE, 0, 0, 0
        table[table[:, Column.HEAD] == 0, Column.DEP] = self._source.vocab.strings.add("ROOT")
        return table


def _get_mark_labels(mark: str) -> tuple[str, str, str]:
    """Return the tag, part of speech and dependency label of a token that is no word."""
    if mark.isspace():
        return "_SP", "SPACE", "dep"
    return ("POS", "PART", "case") if mark in POSSESSIVE_MARKS else (".", "PUNCT", "punct")


def _overlay_parse(table: Ints, parse: Doc) -> None:
    """Overwrite `table` with `parse`, except for the entities that `parse` cannot replace."""
    parsed = read_table(parse)
    keeps_entity = table[:, Column.ENT_ID :].any(axis=1) | (
        parsed[:, Column.ENT_IOB] == Iob.MISSING
    )
    parsed[keeps_entity, Column.ENT_IOB :] = table[keeps_entity, Column.ENT_IOB :]
    table[:] = parsed


def _repair_entities(table: Ints) -> None:
    """Start a new entity at each token that continues one whose previous token was removed."""
    is_orphan = np.append(True, table[1:, Column.ENT_TYPE] != table[:-1, Column.ENT_TYPE])
    table[is_orphan & (table[:, Column.ENT_IOB] == Iob.INSIDE), Column.ENT_IOB] = Iob.BEGIN

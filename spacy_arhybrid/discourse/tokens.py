"""The token columns of the discourse table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..arrays import (
    Bools,
    Ints,
    build_mask,
    combine_keys,
    find_roots,
    mark_run_starts,
    scatter,
)
from ..codes import WordSet, build_lookup_mask
from ..structure.layout import HEADING_MARKS, find_paragraphs, find_quotations
from ..structure.turns import SPEAKERS_KEY
from .dialogue import read_dialogue
from .label_repairs import detach_vocatives, find_handle_names, parse_labels, restore_line_ends
from .labels import (
    DEPS,
    ENTITIES,
    IS_NOUN,
    IS_PUNCTUATION,
    IS_SUBJECT,
    IS_VERB,
    PARTS_OF_SPEECH,
    TAGS,
    Dep,
    Tag,
)
from .lexicon import Lexicon
from .name_repairs import ParseColumns, join_compound_names, parse_name_headings
from .trees import Subtrees, convert_to_spacy_scheme, measure_subtrees
from .turns import Turns
from .words import POSSESSIVE_MARKS

_ATTRIBUTES = [
    *(attrs.IS_SPACE, attrs.IDX, attrs.LENGTH, attrs.HEAD, attrs.SENT_START, attrs.ENT_IOB),
    *(attrs.SPACY, attrs.IS_UPPER, attrs.ORTH, attrs.LOWER, attrs.TAG, attrs.POS, attrs.DEP),
    attrs.ENT_TYPE,
]
_MARKS = WordSet('! ? . : ; * ** _ __ ` # [ ] ( ) < > | - -- – — / “ ” "')
_NOT_A_CLAUSE = build_lookup_mask(Dep.AUX, Dep.AMOD, Dep.COMPOUND, Dep.PREP, Dep.CASE)
_NOT_CONTENT = IS_PUNCTUATION | build_lookup_mask(Tag.DT, Tag.POS)
_COLON = get_string_id(":")
_IOB_BEGIN = 3
# More rows than `get_neighbors` ever steps.
_PADDING = np.full(16, -1)


@dataclass(frozen=True)
class Tokens:
    """One row for each token that is not whitespace, over a batch of Docs.

    The parse is in spaCy's English scheme, whatever the Doc's is, and no arc leaves a paragraph.
    Sentences and paragraphs are numbered through the whole batch.
    """

    lexicon: Lexicon
    doc: Ints
    # The token's position in its Doc: `Token.i`, and character offsets.
    index: Ints
    start: Ints
    end: Ints
    # String hashes, to compare with each other or with `WordSet`. Lemmas come from the lexicon.
    lower: Ints
    lemma: Ints
    # The token's row in the lexicon.
    word: Ints
    has_capital: Bools
    is_upper: Bools
    tag: Ints
    dep: Ints
    # The row of the head. A root is its own head.
    head: Ints
    entity_type: Ints
    opens_entity: Bools
    sentence: Ints
    paragraph: Ints
    in_heading: Bools
    turns: Turns
    # The row of the mark that opened the token's quotation, or -1.
    quotation: Ints

    def __len__(self) -> int:
        return len(self.doc)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(len(self))

    @property
    def turn(self) -> Ints:
        """The index of each token's turn in `turns.items`, or -1."""
        return self.turns.index

    @cached_property
    def is_speaker(self) -> Bools:
        """Whether the token is in the label of a turn's speaker or of a message's recipient."""
        return self.turns.mark_ranges(self.turns.label_ranges)

    @cached_property
    def is_field(self) -> Bools:
        """Whether the token is in a label that is no speaker's: "Patient", "Note" or "Subject"."""
        return self.turns.mark_ranges(self.turns.field_ranges)

    @cached_property
    def is_repeated_label(self) -> Bools:
        """Whether the token labels one of several turns, or a field that several records have."""
        turns = self.turns
        if not turns.dialogues:
            return np.zeros(len(self), dtype=bool)
        first, end = turns.field_ranges
        keys = combine_keys(self.lower[first], self.lower[end - 1], self.doc[first])
        _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
        # One label alone may be a headline: "Berg: I will resign".
        has_several = np.bincount(self.doc[turns.label_ranges[0]], minlength=self.doc[-1] + 1) > 1
        is_repeated_field = turns.mark_ranges(turns.field_ranges[:, counts[inverse] > 1])
        return is_repeated_field | self.is_speaker & has_several[self.doc]

    @cached_property
    def subtrees(self) -> Subtrees:
        """The first and last word of each subtree, punctuation aside, and each token's depth."""
        return measure_subtrees(self.head, ~IS_PUNCTUATION[self.tag])

    @cached_property
    def heads_clause(self) -> Bools:
        has_subject = self.get_child(Dep.NSUBJ) >= 0
        is_verb = IS_VERB[self.tag] & ~_NOT_A_CLAUSE[self.dep]
        return is_verb | has_subject | (self.head == self.rows)

    @cached_property
    def clause(self) -> Ints:
        """The row of the predicate whose clause most closely holds each token."""
        return find_roots(np.where(self.heads_clause, self.rows, self.head))

    @cached_property
    def subject(self) -> Ints:
        """The row of each token's active or passive subject, or -1."""
        return np.maximum(self.get_child(Dep.NSUBJ), self.get_child(Dep.NSUBJPASS))

    @cached_property
    def first_conjunct(self) -> Ints:
        """The first conjunct of each token's coordination; outside one, the token itself."""
        return find_roots(np.where(self.dep == Dep.CONJ, self.head, self.rows))

    @cached_property
    def is_content(self) -> Bools:
        return ~_NOT_CONTENT[self.tag]

    @cached_property
    def opens_sentence(self) -> Bools:
        return mark_run_starts(self.sentence)

    def get_child(self, dep: int) -> Ints:
        """Return the row of each token's last child with the label `dep`, or -1."""
        if dep not in self._children:
            children = (self.dep == dep).nonzero()[0]
            self._children[dep] = scatter(len(self), self.head[children], children)
        return self._children[dep]

    @cached_property
    def _children(self) -> dict[int, Ints]:
        return {}

    def get_neighbors(self, rows: Ints, step: int) -> Ints:
        """Return the rows `step` tokens from `rows`, or `rows` where the sentence ends first."""
        moved = rows + step
        return np.where(self._padded_sentence[moved] == self.sentence[rows], moved, rows)

    @cached_property
    def _padded_sentence(self) -> Ints:
        """`sentence`, and -1 for the rows just past either end."""
        return np.concatenate([self.sentence, _PADDING])


def read_tokens(docs: Sequence[Doc], lexicon: Lexicon) -> Tokens:
    """Return the token columns of `docs`. Raises a ValueError for an unsupported Doc."""
    for doc in docs:
        _check_doc(doc)
    lengths = [len(doc) for doc in docs]
    blocks = [doc.to_array(_ATTRIBUTES).reshape(-1, len(_ATTRIBUTES)) for doc in docs]
    table: Ints = np.concatenate([np.zeros((0, len(_ATTRIBUTES)), dtype=np.uint64), *blocks]).T
    all_rows = np.arange(sum(lengths))
    doc_of = np.arange(len(docs)).repeat(lengths)
    index = all_rows - doc_of.searchsorted(doc_of)
    space_flag, _, _, head_offset, sentence_start = table[:5]
    is_space = space_flag > 0
    kept = (~is_space).nonzero()[0]
    # Whitespace shares the row of the next word, which inherits its line breaks.
    row_of = (~is_space).cumsum() - ~is_space
    line_breaks = np.zeros(len(kept) + 1, dtype=np.intp)
    for space in is_space.nonzero()[0].tolist():
        text = docs[doc_of[space]][index[space]].text
        line_breaks[row_of[space]] += len(f"{text}.".splitlines()) - 1

    parent = all_rows + head_offset.view(np.int64)
    parent = find_roots(np.where(is_space, parent, all_rows))[parent[kept]]
    opens_sentence = build_mask(len(kept) + 1, row_of[sentence_start == 1])[:-1]
    words = table[:, kept]
    _, start, length, _, _, entity_iob, _, is_upper = words[:8].view(np.int64)
    orth, lower, fine_tag, part_of_speech, label, entity_type = words[8:]
    doc_of, index, rows = doc_of[kept], index[kept], np.arange(len(kept))
    end = start + length

    tag = TAGS(fine_tag)
    untagged = (tag == Tag.OTHER).nonzero()[0]
    tag[untagged] = PARTS_OF_SPEECH(part_of_speech[untagged])
    for row in untagged[IS_NOUN[tag[untagged]]].tolist():
        # The plural of each noun tag is the next code.
        tag[row] += "Number=Plur" in docs[doc_of[row]][index[row]].morph

    opens_doc, has_capital = mark_run_starts(doc_of), orth != lower
    turns = _read_turns(docs, lexicon, doc_of, end, (line_breaks[:-1] > 0) | (lower == _COLON))
    is_labeled = turns.mark_boundaries()
    paragraph, in_heading = find_paragraphs(lower, line_breaks[:-1], opens_doc, is_labeled)
    head, dep = np.where(is_space[parent], rows, row_of[parent]), DEPS(label)
    restore_line_ends(head, dep, (is_labeled & ~opens_doc).nonzero()[0])
    # Parsers often run a heading or a list item into the next line.
    head = np.where(paragraph[head] == paragraph, head, rows)
    dep = np.where(head == rows, Dep.ROOT, dep)
    convert_to_spacy_scheme(head, dep, tag, POSSESSIVE_MARKS.has(lower))
    # Parsers sometimes attach a subject to the auxiliary, and take markup for a name.
    head = np.where(IS_SUBJECT[dep] & (dep[head] == Dep.AUX), head[head], head)
    entity_type, word = ENTITIES(entity_type), lexicon.rows(lower)
    parse = ParseColumns(lexicon, lower, word, has_capital, paragraph, head, dep, tag, entity_type)
    join_compound_names(parse)
    if turns.dialogues:
        handle_rows, first_names = find_handle_names(turns)
        word[handle_rows] = lexicon.rows(first_names)
        parse_labels(turns, head, dep, tag)
        detach_vocatives(turns, lower, head, dep, tag, paragraph)
        in_heading &= ~build_mask(len(kept), paragraph[turns.label_ranges[0]])[paragraph]
    tag[_MARKS.has(lower) & IS_NOUN[tag]] = Tag.PUNCT
    if in_heading.any():
        is_heading_mark = in_heading & HEADING_MARKS.has(lower)
        parse_name_headings(parse, in_heading & ~is_heading_mark)
        tag[is_heading_mark], dep[is_heading_mark & (head != rows)] = Tag.PUNCT, Dep.PUNCT

    spaced = np.ones(len(kept), dtype=bool)
    spaced[:-1] = start[1:] != end[:-1]
    lemma = lexicon.lemma[word]
    return Tokens(
        lexicon=lexicon,
        doc=doc_of,
        index=index,
        start=start,
        end=end,
        lower=lower,
        lemma=np.where(lemma > 0, lemma, lower),
        word=word,
        has_capital=has_capital,
        is_upper=is_upper > 0,
        tag=tag,
        dep=dep,
        head=head,
        entity_type=entity_type,
        opens_entity=entity_iob == _IOB_BEGIN,
        sentence=(opens_sentence | mark_run_starts(paragraph)).cumsum() - 1,
        paragraph=paragraph,
        in_heading=in_heading,
        turns=turns,
        quotation=find_quotations(lower, spaced, IS_PUNCTUATION[tag], paragraph),
    )


def _read_turns(
    docs: Sequence[Doc], lexicon: Lexicon, doc_of: Ints, end: Ints, is_cue: Bools
) -> Turns:
    """Read only the Docs that have the span group, or a token for which `is_cue` is true."""
    indices = set(doc_of[is_cue].tolist())
    dialogues = {
        index: read_dialogue(doc, lexicon)
        for index, doc in enumerate(docs)
        if index in indices or SPEAKERS_KEY in doc.spans
    }
    return Turns({index: value for index, value in dialogues.items() if any(value)}, doc_of, end)


def _check_doc(doc: Doc) -> None:
    if doc.lang_ != "en":
        raise ValueError(
            f"spacy_arhybrid resolves English only, and this Doc's language is '{doc.lang_}'. "
            "Use an English pipeline, such as en_core_web_sm."
        )
    missing = []
    if not (doc.has_annotation("TAG") or doc.has_annotation("POS")):
        missing.append("part-of-speech tags (from a tagger)")
    if not doc.has_annotation("DEP"):
        missing.append("a dependency parse (from a parser)")
    if missing and doc.text.strip():
        raise ValueError(
            f"This Doc lacks {' and '.join(missing)}. Add the component after a tagger and a "
            'parser, as in nlp = spacy.load("en_core_web_sm"); nlp.add_pipe("hybrid_selector"), '
            "and do not disable or exclude them."
        )

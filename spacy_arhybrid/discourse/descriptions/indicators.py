"""The antecedent indicators that the classic methods share: `discourse.derive(Indicators)`."""

from functools import cached_property

import numpy as np

from ...arrays import (
    Bools,
    Ints,
    build_mask,
    combine_keys,
    find_previous_rows,
    find_roots,
    mark_run_starts,
)
from ...codes import WordSet, build_lookup_mask
from ..agreement import HE, IT, SHE
from ..labels import IS_FINITE, IS_VERB, Dep, Tag
from ..mentions import Function, Kind, Person
from ..table import Discourse
from ..words import DEFINITE_DETERMINERS

_INDICATING_VERBS = WordSet(
    """analyse analyze assess check consider cover deal define describe develop discuss examine
    explore identify illustrate investigate outline present report review show study summarise
    summarize survey synthesise synthesize"""
)
_SEQUENCE_WORDS = WordSet("before after until")
_LIGHT_VERBS = WordSet("be 's ’s 're ’re have do")
_YOU = WordSet("you")
_IS_LEXICAL = build_lookup_mask(Kind.NOUN, Kind.NAME)
_IS_SUBORDINATE = build_lookup_mask(Dep.ADVCL, Dep.RELCL, Dep.ACL)
_TERM_COUNT = 10
_FREQUENT_CANDIDATE_COUNT = 3
# The words on each side of a gap that TextTiling compares (Hearst 1997: six blocks of twenty).
_COHESION_WINDOW = 120


class Indicators:
    """Columns over the mentions and, where their docstring says so, over the pairs.

    Each is computed on first use, and from its own Doc alone.
    """

    def __init__(self, discourse: Discourse) -> None:
        # Holding the table itself would make a cycle, and keep its Docs until the next collection.
        self._tokens = discourse.tokens
        self._mentions = discourse.mentions
        self._pairs = discourse.pairs
        self._agreement = discourse.agreement
        self._first_variant = discourse.names.entity

    @cached_property
    def key(self) -> Ints:
        """What repeats of a mention share: the head's lemma, or that of a name's first variant."""
        mentions = self._mentions
        lemma = self._tokens.lemma[mentions.head[self._first_variant]]
        row_keys: Ints = mentions.rows.astype(np.uint64)
        word = np.where(_IS_LEXICAL[mentions.kind], lemma, row_keys)
        return combine_keys(word, mentions.doc)

    @cached_property
    def is_indefinite(self) -> Bools:
        """A noun without "the", a demonstrative or a possessor, in a paragraph that uses them."""
        tokens, mentions = self._tokens, self._mentions
        marks = DEFINITE_DETERMINERS.has(tokens.lower) & (tokens.dep == Dep.DET)
        marks |= tokens.dep == Dep.POSS
        is_marked = build_mask(len(tokens), tokens.head[marks])[mentions.head]
        uses_marks = build_mask(len(tokens), tokens.paragraph[marks])[self._paragraph]
        return ~is_marked & uses_marks & (mentions.kind != Kind.NAME) & mentions.is_nominal

    @cached_property
    def is_given(self) -> Bools:
        """The first noun phrase of a sentence that is no command."""
        tokens, mentions = self._tokens, self._mentions
        first = self._outermost[mark_run_starts(mentions.sentence[self._outermost])]
        is_command = (tokens.tag == Tag.VB) & (tokens.dep == Dep.ROOT) & (tokens.subject < 0)
        in_command = build_mask(len(tokens), tokens.sentence[is_command])[mentions.sentence]
        return build_mask(len(mentions), first) & ~in_command

    @cached_property
    def follows_indicating_verb(self) -> Bools:
        """The first noun phrase after a verb such as "discuss" or "present"."""
        tokens, mentions, outermost = self._tokens, self._mentions, self._outermost
        verbs = (IS_VERB[tokens.tag] & _INDICATING_VERBS.has(tokens.lemma)).nonzero()[0]
        following = mentions.position[outermost].searchsorted(verbs)
        has_next = following < len(outermost)
        next_phrases = outermost[following[has_next]]
        is_near = mentions.sentence[next_phrases] == tokens.sentence[verbs[has_next]]
        return build_mask(len(mentions), next_phrases[is_near])

    @cached_property
    def repeats(self) -> Ints:
        """How many other mentions in the paragraph have the same `key`."""
        return _count_occurrences(combine_keys(self.key, self._paragraph)) - 1

    @cached_property
    def is_in_heading(self) -> Bools:
        """Whether the head also occurs in the heading of the mention's section."""
        tokens, mentions = self._tokens, self._mentions
        words = tokens.in_heading.nonzero()[0]
        if not len(words):
            return np.zeros(len(mentions), dtype=bool)
        opens = mark_run_starts(tokens.doc) | tokens.in_heading & mark_run_starts(tokens.paragraph)
        in_section = combine_keys(tokens.lemma, opens.cumsum())
        is_named = _count_occurrences(in_section[mentions.head], in_section[words]) > 0
        return is_named & _IS_LEXICAL[mentions.kind] & ~tokens.in_heading[mentions.head]

    @cached_property
    def is_term(self) -> Bools:
        """One of the ten nouns and names that the Doc repeats most."""
        return self._mark_most_frequent(_count_occurrences(self.key), _TERM_COUNT)

    @cached_property
    def is_frequent(self) -> Bools:
        """One of the three nouns and names that most often compete for the Doc's pronouns."""
        pairs = self._pairs
        competing = self.key[pairs.candidate[pairs.agrees & (pairs.sentences <= 2)]]
        counts = _count_occurrences(self.key, competing) * _IS_LEXICAL[self._mentions.kind]
        return self._mark_most_frequent(counts, _FREQUENT_CANDIDATE_COUNT)

    @cached_property
    def segment(self) -> Ints:
        """The topic segment. A heading opens one, as does a paragraph that no repeat bridges."""
        tokens, mentions = self._tokens, self._mentions
        repeated = self._previous
        earlier, later = mentions.head[repeated], mentions.head
        is_bridge = (repeated >= 0) & (later - earlier <= _COHESION_WINDOW)
        opened = np.bincount(earlier[is_bridge] + 1, minlength=len(tokens) + 1)
        closed = np.bincount(later[is_bridge] + 1, minlength=len(tokens) + 1)
        is_bridged = (opened - closed).cumsum()[:-1] > 0
        opens = mark_run_starts(tokens.paragraph) & (tokens.in_heading | ~is_bridged)
        return opens.cumsum()[mentions.head]

    @cached_property
    def utterance(self) -> Ints:
        """Numbers the runs of mentions that share a finite clause: centering theory's unit."""
        tokens = self._tokens
        is_finite = IS_FINITE[tokens.tag]
        has_auxiliary = build_mask(len(tokens), tokens.head[is_finite & (tokens.dep == Dep.AUX)])
        clause = find_roots(np.where(is_finite | has_auxiliary, tokens.rows, tokens.head))
        return mark_run_starts(clause[self._mentions.position]).cumsum()

    @cached_property
    def subordinate_clause(self) -> Ints:
        """The token that heads the nearest adverbial or relative clause around, or -1."""
        tokens, head = self._tokens, self._mentions.head
        is_subordinate = _IS_SUBORDINATE[tokens.dep]
        ancestor = find_roots(np.where(is_subordinate, tokens.rows, tokens.head))[head]
        return np.where(is_subordinate[ancestor], ancestor, -1)

    @cached_property
    def is_main_subject(self) -> Bools:
        """The subject of its sentence, or a conjunct of it."""
        mentions = self._mentions
        is_root = self._tokens.dep[mentions.clause] == Dep.ROOT
        return (mentions.function == Function.SUBJECT) & is_root

    @cached_property
    def in_main_subject(self) -> Bools:
        """The subject of its sentence, or any mention inside it."""
        mentions = self._mentions
        outermost = find_roots(np.where(mentions.is_embedded, mentions.container, mentions.rows))
        return self.is_main_subject[outermost]

    @cached_property
    def agrees_firmly(self) -> Bools:
        """For each pair: no loose match, as a group is for "they" or an animal for "he" or "it"."""
        pairs, agreement = self._pairs, self._agreement
        person = self._mentions.person[pairs.pronoun]
        competing_bits = np.where(person == Person.IT, HE | SHE, IT)
        is_unambiguous = (agreement.pronouns[pairs.candidate] & competing_bits) == 0
        is_firm = np.where(
            person == Person.THEY, agreement.is_plural[pairs.candidate], is_unambiguous
        )
        return is_firm | agreement.is_declared[pairs.candidate]

    @cached_property
    def is_collocated(self) -> Bools:
        """For each pair: the Doc has the candidate on the pronoun's side of the pronoun's verb."""
        tokens, mentions, pairs = self._tokens, self._mentions, self._pairs
        verb = mentions.governor
        has_verb = (verb >= 0) & IS_VERB[tokens.tag[verb]] & ~_LIGHT_VERBS.has(tokens.lemma[verb])
        pattern = combine_keys(tokens.lemma[verb], verb < mentions.head)
        attested_keys = combine_keys(self.key, pattern)[has_verb]
        query_keys = combine_keys(self.key[pairs.candidate], pattern[pairs.pronoun])
        return (_count_occurrences(query_keys, attested_keys) > 0) & has_verb[pairs.pronoun]

    @cached_property
    def is_immediate_reference(self) -> Bools:
        """For each pair: "(you) V1 candidate and / or / before / after (you) V2 pronoun"."""
        tokens, pairs = self._tokens, self._pairs
        parent, dep, subject = tokens.head, tokens.dep, tokens.subject
        in_sequence = _SEQUENCE_WORDS.has(tokens.lower)
        has_marker = build_mask(len(tokens), parent[in_sequence & (dep == Dep.MARK)])
        previous = np.where((dep == Dep.CONJ) | has_marker, parent, -1)
        previous = np.where(in_sequence[parent] & (dep != Dep.MARK), parent[parent], previous)
        previous[(subject >= 0) & ~_YOU.has(tokens.lower[subject])] = -1
        verb = self._verb_of_object
        first_verb = np.where(verb >= 0, previous[verb], -1)[pairs.pronoun]
        return (first_verb >= 0) & (first_verb == verb[pairs.candidate])

    @cached_property
    def is_sequential(self) -> Bools:
        """For each pair: "To V1 candidate, ... . To V2 pronoun, ..."."""
        tokens, pairs, verb = self._tokens, self._pairs, self._verb_of_object
        purposes = tokens.head[tokens.opens_sentence & (tokens.tag == Tag.TO)]
        in_purpose = build_mask(len(tokens) + 1, purposes)[verb]
        return in_purpose[pairs.pronoun] & in_purpose[pairs.candidate] & (pairs.sentences == 1)

    @cached_property
    def _previous(self) -> Ints:
        return find_previous_rows(self.key)

    @cached_property
    def _paragraph(self) -> Ints:
        return self._tokens.paragraph[self._mentions.head]

    @cached_property
    def _verb_of_object(self) -> Ints:
        return np.where(self._mentions.function == Function.OBJECT, self._mentions.governor, -1)

    @cached_property
    def _outermost(self) -> Ints:
        """The rows of the mentions that no other phrase holds."""
        return (~self._mentions.is_embedded).nonzero()[0]

    def _mark_most_frequent(self, counts: Ints, limit: int) -> Bools:
        """Mark the mentions whose `key` is among its Doc's `limit` highest `counts` above one."""
        rows = ((counts > 1) & (self._previous < 0)).nonzero()[0]
        # The sort is stable, so a tie goes to the word that came first.
        rows = rows[np.lexsort((-counts[rows], self._mentions.doc[rows]))]
        doc = self._mentions.doc[rows]
        rank = np.arange(len(rows)) - doc.searchsorted(doc)
        return _count_occurrences(self.key, self.key[rows[rank < limit]]) > 0


def _count_occurrences(keys: Ints, among: Ints | None = None) -> Ints:
    ordered = np.sort(keys if among is None else among)
    return ordered.searchsorted(keys, side="right") - ordered.searchsorted(keys)
